#pragma once

#include "autodiff/op.h"
#include "kernels/curves.h"

namespace fgsm {

class Unary final : public Op {
 public:
  explicit Unary(Curve curve) : curve(curve) {}
  const char* name() const override { return nameOf(curve); }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const Curve curve;
};

Value unary(Curve curve, const Value& x);

}  // namespace fgsm
