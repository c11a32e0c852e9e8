#pragma once

#include "autodiff/op.h"

namespace fgsm {

/// Costs nothing. The first axis takes up what the others leave, so it follows the batch.
class Reshape final : public Op {
 public:
  explicit Reshape(Shape target) : target_(std::move(target)) {}
  const char* name() const override { return "Reshape"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

 private:
  Shape target_;
};

Value reshape(const Value& x, const Shape& shape);
/// Adds leading axes of extent 1 until x has `rank` axes.
Value withRank(const Value& x, size_t rank);

}  // namespace fgsm
