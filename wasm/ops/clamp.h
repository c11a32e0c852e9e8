#pragma once

#include "autodiff/op.h"

namespace fgsm {

/// The gradient passes where the result lies strictly between the bounds, as with PyTorch's ReLU and ReLU6.
class Clamp final : public Op {
 public:
  explicit Clamp(Bounds bounds) : bounds(bounds) {}
  const char* name() const override { return "Clamp"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;
  std::optional<Bounds> asClamp() const override { return bounds; }

  const Bounds bounds;
};

Value clamp(const Value& x, Bounds bounds);
inline Value relu(const Value& x) { return clamp(x, {.low = 0}); }

}  // namespace fgsm
