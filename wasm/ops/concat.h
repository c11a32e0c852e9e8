#pragma once

#include "autodiff/op.h"

namespace fgsm {

class Concat final : public Op {
 public:
  explicit Concat(int axis) : axis(axis) {}
  const char* name() const override { return "Concat"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const int axis;
};

Value concat(const Values& parts, int axis);

}  // namespace fgsm
