#include "ops/clamp.h"

#include <algorithm>

#include "kernels/pointwise.h"

namespace fgsm {

namespace {

/// A quarter of the size of the activation, which the reverse pass then does not need.
class Mask final : public Op {
 public:
  explicit Mask(Bounds bounds) : bounds_(bounds) {}
  const char* name() const override { return "Mask"; }
  Shape shape(const Values& inputs) const override { return inputs[0].shape(); }
  size_t bytesPerElement() const override { return 1; }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    return makeMask(output.size(), bounds_);
  }

 private:
  Bounds bounds_;
};

class Gate final : public Op {
 public:
  const char* name() const override { return "Gate"; }
  Shape shape(const Values& inputs) const override { return inputs[0].shape(); }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    return makeGate(output.size());
  }
};

}  // namespace

Shape Clamp::shape(const Values& inputs) const { return inputs[0].shape(); }

Value Clamp::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return applyOp<Gate>({cotangent, applyOp<Mask>({output}, bounds)});
}

std::unique_ptr<Kernel> Clamp::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  return makeClamp(output.size(), bounds);
}

Value clamp(const Value& x, Bounds bounds) {
  return applyOp<Clamp>({x}, Bounds{std::min(bounds.low, bounds.high), bounds.high});
}

}  // namespace fgsm
