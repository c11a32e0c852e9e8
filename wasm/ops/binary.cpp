#include "ops/binary.h"

#include <algorithm>

#include "kernels/pointwise.h"
#include "ops/reshape.h"
#include "ops/sum.h"
#include "ops/unary.h"

namespace fgsm {

namespace {

/// The operand as one repeated stretch of axes, if it is that.
std::optional<Broadcast> broadcastOf(const Value& operand, const Shape& shape) {
  const Shape& own = operand.shape();
  size_t last = shape.size();
  while (last > 0 && own[last - 1] == shape[last - 1]) --last;
  size_t first = last;
  while (first > 0 && own[first - 1] == 1) --first;
  if (product(own, 0, first) != product(shape, 0, first)) return std::nullopt;
  return Broadcast{product(shape, first, last), product(shape, last, shape.size()), operand.data()};
}

/// Writes an operand out in full unless the kernel can read it in long runs, whatever the batch becomes.
Value readable(const Value& operand, const Shape& shape) {
  const std::optional<Broadcast> broadcast = broadcastOf(operand, shape);
  const bool fits = broadcast && (operand.isConstant() ? broadcast->inner == operand.size() : broadcast->inner >= 4);
  return fits ? operand : broadcastTo(operand, shape);
}

Value partial(Arithmetic kind, const Value& output, const Value& cotangent, size_t index) {
  const Value& a = output.inputs()[0];
  const Value& b = output.inputs()[1];
  switch (kind) {
    case Arithmetic::Add:
      return cotangent;
    case Arithmetic::Sub:
      return index == 0 ? cotangent : cotangent * scalar(-1);
    case Arithmetic::Mul:
      return cotangent * (index == 0 ? b : a);
    case Arithmetic::Div:
      return index == 0 ? cotangent / b : cotangent * (output / b * scalar(-1));
    case Arithmetic::Max:
    case Arithmetic::Min: {
      const Value a_wins =
          kind == Arithmetic::Max ? binary(Arithmetic::Greater, a, b) : binary(Arithmetic::Greater, b, a);
      return cotangent * (index == 0 ? a_wins : scalar(1) - a_wins);
    }
    case Arithmetic::Pow:
      return cotangent * (index == 0 ? b * binary(Arithmetic::Pow, a, b - scalar(1)) : output * unary(Curve::Log, a));
    case Arithmetic::Greater:
    case Arithmetic::Equal:
      break;
  }
  return {};
}

}  // namespace

Shape Binary::shape(const Values& inputs) const {
  const Shape& a = inputs[0].shape();
  const Shape& b = inputs[1].shape();
  Shape shape(a.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) {
      fail(ErrorCode::InvalidModel, "cannot broadcast shapes ", a, " and ", b);
    }
    shape[axis] = std::max(a[axis], b[axis]);
  }
  return shape;
}

Value Binary::vjp(const Value& output, const Value& cotangent, size_t index) const {
  const Value share = partial(kind, output, cotangent, index);
  return share ? sumTo(share, output.inputs()[index].shape()) : share;
}

std::unique_ptr<Kernel> Binary::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  const std::optional<Broadcast> a = broadcastOf(output.inputs()[0], output.shape());
  const std::optional<Broadcast> b = broadcastOf(output.inputs()[1], output.shape());
  if (!a || !b) fail(ErrorCode::UnsupportedModel, name(), " cannot be batched to shape ", output.shape());
  return makeArithmetic(output.size(), loopOf(kind), *a, *b);
}

Value binary(Arithmetic kind, const Value& a, const Value& b) {
  const size_t rank = std::max(a.rank(), b.rank());
  const Values operands = {withRank(a, rank), withRank(b, rank)};
  // A square, as in a variance, needs no call of pow.
  if (kind == Arithmetic::Pow && b.isConstant() && b.size() == 1 && b.data()[0] == 2) return operands[0] * operands[0];
  const Shape shape = Binary(kind).shape(operands);
  elementCount(shape);
  return applyOp<Binary>({readable(operands[0], shape), readable(operands[1], shape)}, kind);
}

}  // namespace fgsm
