#include "ops/unary.h"

#include "kernels/pointwise.h"
#include "ops/binary.h"

namespace fgsm {

namespace {

class Slope final : public Op {
 public:
  explicit Slope(Curve curve) : curve_(curve) {}
  const char* name() const override { return "Slope"; }
  Shape shape(const Values& inputs) const override { return inputs[0].shape(); }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    return makeCurve(output.size(), slopeLoop(curve_));
  }

 private:
  Curve curve_;
};

}  // namespace

Shape Unary::shape(const Values& inputs) const { return inputs[0].shape(); }

Value Unary::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return cotangent * applyOp<Slope>(output.inputs(), curve);
}

std::unique_ptr<Kernel> Unary::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  return makeCurve(output.size(), valueLoop(curve));
}

Value unary(Curve curve, const Value& x) { return applyOp<Unary>({x}, curve); }

}  // namespace fgsm
