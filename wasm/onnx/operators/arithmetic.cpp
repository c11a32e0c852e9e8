#include "onnx/operators/arithmetic.h"

#include <algorithm>
#include <limits>

#include "ops/binary.h"
#include "ops/clamp.h"
#include "ops/sum.h"
#include "ops/unary.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// Overflow wraps, as in onnxruntime.
int64_t calculate(Arithmetic kind, int64_t a, int64_t b) {
  const auto wrapping_a = static_cast<uint64_t>(a);
  switch (kind) {
    case Arithmetic::Add:
      return static_cast<int64_t>(wrapping_a + b);
    case Arithmetic::Sub:
      return static_cast<int64_t>(wrapping_a - b);
    case Arithmetic::Mul:
      return static_cast<int64_t>(wrapping_a * b);
    case Arithmetic::Div:
      expect(b != 0, "a divisor other than 0");
      return b == -1 ? static_cast<int64_t>(-wrapping_a) : a / b;
    case Arithmetic::Max:
      return std::max(a, b);
    case Arithmetic::Min:
      return std::min(a, b);
    case Arithmetic::Pow: {
      expect(b >= 0, "no negative power of an integer");
      uint64_t power = 1;
      for (uint64_t square = wrapping_a; b > 0; b /= 2, square *= square) power *= b % 2 != 0 ? square : 1;
      return static_cast<int64_t>(power);
    }
    case Arithmetic::Greater:
      return a > b ? 1 : 0;
    case Arithmetic::Equal:
      return a == b ? 1 : 0;
  }
}

/// The integers of x, repeated to fill `dims`.
Integers spread(const Call& call, Tensor& x, const Shape& dims) {
  if (sizeOf(dims) == 0) return {};
  Tensor repeated = dims.empty() ? x : Tensor(broadcastTo(x.as(firstAxes(dims.size())), dims), dims, x.kind());
  return call.context.codes.integers(repeated);
}

Tensor combineIntegers(const Call& call, Arithmetic kind, Tensor& a, Tensor& b) {
  const Shape dims = broadcastDims(a.dims(), b.dims());
  Integers results = spread(call, a, dims);
  const Integers others = spread(call, b, dims);
  for (size_t i = 0; i < results.size(); ++i) results[i] = calculate(kind, results[i], others[i]);
  return call.context.codes.tensor(results, dims);
}

Tensor negation(const Tensor& x) { return x.withStored(scalar(1) - x.stored(), Kind::Boolean); }

}  // namespace

Value times(const Value& x, float factor) { return factor == 1 ? x : x * scalar(factor); }

Shape broadcastDims(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcastDims(b, a);
  Shape dims = a;
  for (size_t axis = 0; axis < b.size(); ++axis) {
    int& extent = dims[a.size() - b.size() + axis];
    if (extent == 1) extent = b[axis];
    if (b[axis] != 1 && b[axis] != extent) fail(ErrorCode::InvalidModel, "shapes ", a, " and ", b, " do not broadcast");
  }
  return dims;
}

Layout commonLayout(const Call& call, std::initializer_list<const Tensor*> operands) {
  Shape dims;
  const Tensor* leader = *operands.begin();
  for (const Tensor* operand : operands) {
    dims = broadcastDims(dims, operand->dims());
    if (leader->isConstant() == operand->isConstant() ? operand->size() > leader->size() : leader->isConstant()) {
      leader = operand;
    }
  }
  if (leader->isConstant()) call.context.budget.fold(static_cast<double>(sizeOf(dims)));
  Shape widened = leader->dims();
  widened.insert(widened.begin(), dims.size() - widened.size(), 1);
  Axes stretched;
  for (const int axis : firstAxes(dims.size())) {
    if (widened[axis] != dims[axis]) stretched.push_back(axis);
  }
  return leader->reshaped(widened).layout(stretched);
}

Tensor combine(const Call& call, Arithmetic kind, Tensor& a, Tensor& b) {
  const bool compares = kind == Arithmetic::Greater || kind == Arithmetic::Equal;
  const bool keeps_booleans = compares || kind == Arithmetic::Max || kind == Arithmetic::Min;
  expect(a.kind() == b.kind() || (kind == Arithmetic::Pow && a.kind() == Kind::Real), "inputs of one type");
  expect(keeps_booleans || a.kind() != Kind::Boolean, "numbers, not Booleans");
  const Layout layout = commonLayout(call, {&a, &b});
  if (a.kind() == Kind::Integer) {
    const Tensor result = combineIntegers(call, kind, a, b);
    return compares ? result.withStored(result.stored(), Kind::Boolean) : result;
  }
  return Tensor::laidOut(binary(kind, a.as(layout), b.as(layout)), layout, compares ? Kind::Boolean : a.kind());
}

Tensor lowerArithmetic(Call& call) {
  return combine(call, static_cast<Arithmetic>(call.variant), call.input(0), call.input(1));
}

Tensor lowerVariadic(Call& call) {
  call.context.budget.expand(static_cast<double>(call.inputCount()));
  Tensor result = call.input(0);
  for (size_t i = 1; i < call.inputCount(); ++i) {
    result = combine(call, static_cast<Arithmetic>(call.variant), result, call.input(i));
  }
  return result;
}

Tensor lowerComparison(Call& call) {
  const size_t first = (call.variant & kSwapped) != 0 ? 1 : 0;
  const Tensor greater = combine(call, Arithmetic::Greater, call.input(first), call.input(1 - first));
  return (call.variant & kNegated) != 0 ? negation(greater) : greater;
}

Tensor lowerMean(Call& call) {
  static_assert(static_cast<int>(Arithmetic::Add) == 0, "the default variant sums");
  Tensor sum = lowerVariadic(call);
  Tensor count = Tensor::scalar(static_cast<float>(call.inputCount()));
  return combine(call, Arithmetic::Div, sum, count);
}

Tensor lowerNeg(Call& call) {
  Tensor minus_one = Tensor::scalar(-1, call.input(0).kind());
  return combine(call, Arithmetic::Mul, call.input(0), minus_one);
}

Tensor lowerAbs(Call& call) {
  Tensor& x = call.input(0);
  if (x.kind() == Kind::Real) return x.withStored(unary(Curve::Abs, x.stored()), Kind::Real);
  Tensor negated = lowerNeg(call);
  return combine(call, Arithmetic::Max, x, negated);
}

Tensor lowerMod(Call& call) {
  Tensor& divisor = call.input(1);
  if (divisor.kind() != Kind::Integer) refuse("a remainder of floats");
  const auto remainder = [&](Tensor& x) {
    Tensor quotient = combine(call, Arithmetic::Div, x, divisor);
    Tensor multiple = combine(call, Arithmetic::Mul, quotient, divisor);
    return combine(call, Arithmetic::Sub, x, multiple);
  };
  Tensor truncated = remainder(call.input(0));
  if (call.flag("fmod")) return truncated;
  // This gives it the divisor's sign.
  Tensor shifted = combine(call, Arithmetic::Add, truncated, divisor);
  return remainder(shifted);
}

Tensor lowerNot(Call& call) {
  expect(call.input(0).kind() == Kind::Boolean, "Booleans");
  return negation(call.input(0));
}

Tensor lowerIsNan(Call& call) { return negation(combine(call, Arithmetic::Equal, call.real(0), call.real(0))); }

Tensor lowerWhere(Call& call) {
  const Kind kind = call.input(1).kind();
  expect(call.input(0).kind() == Kind::Boolean && call.input(2).kind() == kind, "Booleans and two inputs of one type");
  const Layout layout = commonLayout(call, {&call.input(1), &call.input(2), &call.input(0)});
  // The side that is not chosen may have overflowed, and 0 · ∞ is not 0.
  constexpr float kLargest = std::numeric_limits<float>::max();
  const auto side = [&](size_t index) { return clamp(call.input(index).as(layout), {-kLargest, kLargest}); };
  const Value chosen = call.input(0).as(layout);
  return Tensor::laidOut(side(1) * chosen + side(2) * (scalar(1) - chosen), layout, kind);
}

}  // namespace fgsm::onnx
