#pragma once

#include "autodiff/op.h"

namespace fgsm {

class Transpose final : public Op {
 public:
  explicit Transpose(std::vector<int> order) : order(std::move(order)) {}
  const char* name() const override { return "Transpose"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const std::vector<int> order;
};

/// Axis i of the result is axis order[i] of x. It costs nothing if only axes of extent 1 move.
Value transpose(const Value& x, const std::vector<int>& order);

}  // namespace fgsm
