#pragma once

#include <cstddef>
#include <span>

namespace fgsm {

/// A differentiable map between arrays of floats: all that an attack knows of a model, a resize or a defence.
/// A returned span belongs to the function. It lasts until the next `evaluate` or `forward` and, if `backward`
/// returned it, until the next `backward`.
class Function {
 public:
  virtual ~Function() = default;

  virtual size_t inputSize() const = 0;
  virtual size_t outputSize() const = 0;

  /// The value at x, bit for bit that of `forward`, without the cost of preparing for `backward`.
  virtual std::span<const float> evaluate(std::span<const float> x) { return forward(x); }
  virtual std::span<const float> forward(std::span<const float> x) = 0;
  /// The gradient of cotangent · f at the x of the last `forward`. One `forward` serves any number of these.
  virtual std::span<const float> backward(std::span<const float> cotangent) = 0;
};

/// second(first(x)). It owns neither.
class Chain final : public Function {
 public:
  Chain(Function& first, Function& second) : first_(first), second_(second) {}

  size_t inputSize() const override { return first_.inputSize(); }
  size_t outputSize() const override { return second_.outputSize(); }
  std::span<const float> evaluate(std::span<const float> x) override { return second_.evaluate(first_.evaluate(x)); }
  std::span<const float> forward(std::span<const float> x) override { return second_.forward(first_.forward(x)); }
  std::span<const float> backward(std::span<const float> cotangent) override {
    return first_.backward(second_.backward(cotangent));
  }

 private:
  Function& first_;
  Function& second_;
};

}  // namespace fgsm
