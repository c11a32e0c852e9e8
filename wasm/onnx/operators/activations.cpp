#include "onnx/operators/activations.h"

#include <limits>
#include <numbers>

#include "onnx/operators/arithmetic.h"
#include "ops/binary.h"
#include "ops/clamp.h"
#include "ops/unary.h"

namespace fgsm::onnx {
namespace {

/// min(x, 0), written so that at 0 the gradient is that of the negative side, as in PyTorch.
Value negativePart(const Value& x, const Value& positive_part) { return x - positive_part; }

/// x above 0; height · (exp(x / width) − 1) below.
Value exponentialUnit(const Value& x, float height, float width) {
  const Value positive = relu(x);
  return positive + (unary(Curve::Exp, times(negativePart(x, positive), 1 / width)) - scalar(1)) * scalar(height);
}

Value clip(const Call& call, const Value& x) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const float high = call.number("max", kInfinity, 2);
  const float low = call.number("min", -kInfinity, 1);
  expect(low == low && high == high, "bounds that are numbers");
  return clamp(x, {low < high ? low : high, high});
}

Value gelu(const Call& call, const Value& x) {
  constexpr float kCubic = 0.044715F;
  constexpr float kRootOfTwoOverPi = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
  const Value step = call.text("approximate", "none") == "tanh"
                         ? unary(Curve::Tanh, x * (times(x * x, kCubic * kRootOfTwoOverPi) + scalar(kRootOfTwoOverPi)))
                         : unary(Curve::Erf, times(x, 1 / std::numbers::sqrt2_v<float>));
  return x * (times(step, 0.5F) + scalar(0.5F));
}

Value activate(const Call& call, const Value& x) {
  const auto alpha = [&](float fallback) { return call.number("alpha", fallback); };
  switch (static_cast<Activation>(call.variant)) {
    case Activation::Relu:
      return relu(x);
    case Activation::Clip:
      return clip(call, x);
    case Activation::LeakyRelu:
      return times(relu(x), 1 - alpha(0.01F)) + times(x, alpha(0.01F));
    case Activation::Elu:
      return exponentialUnit(x, alpha(1), 1);
    case Activation::Selu:
      return times(exponentialUnit(x, alpha(1.67326319F), 1), call.number("gamma", 1.05070102F));
    case Activation::Celu:
      return exponentialUnit(x, alpha(1), alpha(1));
    case Activation::Gelu:
      return gelu(call, x);
    case Activation::HardSigmoid:
      return clamp(times(x, alpha(0.2F)) + scalar(call.number("beta", 0.5F)), {0, 1});
    case Activation::Mish:
      return x * unary(Curve::Tanh, unary(Curve::Softplus, x));
    case Activation::Softsign:
      return x / (unary(Curve::Abs, x) + scalar(1));
    case Activation::Swish:
      return x * unary(Curve::Sigmoid, times(x, alpha(1)));
    case Activation::Reciprocal:
      return scalar(1) / x;
    case Activation::Erfc:
      return scalar(1) - unary(Curve::Erf, x);
  }
}

}  // namespace

Tensor lowerActivation(Call& call) {
  // Shape arithmetic clips integers, for example to keep padding from going negative.
  if (call.input(0).kind() == Kind::Integer && static_cast<Activation>(call.variant) == Activation::Clip) {
    Tensor x = call.input(0);
    if (call.has(1)) x = combine(call, Arithmetic::Max, x, call.input(1));
    return call.has(2) ? combine(call, Arithmetic::Min, x, call.input(2)) : x;
  }
  const Tensor& x = call.real(0);
  return x.withStored(activate(call, x.stored()), Kind::Real);
}

Tensor lowerCurve(Call& call) {
  const Tensor& x = call.real(0);
  return x.withStored(unary(static_cast<Curve>(call.variant), x.stored()), Kind::Real);
}

Tensor lowerPRelu(Call& call) {
  const Layout layout = commonLayout(call, {&call.real(0), &call.real(1)});
  const Value x = call.input(0).as(layout);
  const Value positive = relu(x);
  return Tensor::laidOut(positive + negativePart(x, positive) * call.input(1).as(layout), layout);
}

}  // namespace fgsm::onnx
