#pragma once

#include <memory>
#include <optional>

#include "autodiff/value.h"
#include "kernels/kernel.h"
#include "tensor/error.h"

namespace fgsm {

/// What the rest of the graph means for one operator's kernel.
struct Surroundings {
  /// The clamp to apply to the result. Only an operator whose `canClamp` holds is given one.
  Bounds clamp;
};

/// An operator: a shape rule, a forward kernel and a vjp rule.
class Op {
 public:
  virtual ~Op() = default;

  virtual const char* name() const = 0;
  /// Fails, with what was expected and what came, if the inputs do not fit.
  virtual Shape shape(const Values& inputs) const = 0;
  /// The cotangent of input `index`, given that of `output`; no value stands for zero. Without a rule it fails.
  virtual Value vjp(const Value& output, const Value& cotangent, size_t index) const;
  /// Packs constants and reserves scratch memory, so that running allocates nothing. No kernel means that the output
  /// is the first input's memory under another shape.
  virtual std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const = 0;

  /// Whether the kernel can clamp its result at no cost.
  virtual bool canClamp() const { return false; }
  /// The bounds, if clamping is all that this operator does.
  virtual std::optional<Bounds> asClamp() const { return std::nullopt; }
  virtual size_t bytesPerElement() const { return sizeof(float); }
};

template <class Kind, class... Attributes>
Value applyOp(Values inputs, Attributes&&... attributes) {
  return Value::apply(std::shared_ptr<const Op>(new Kind(std::forward<Attributes>(attributes)...)), std::move(inputs));
}

}  // namespace fgsm
