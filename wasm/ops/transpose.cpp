#include "ops/transpose.h"

#include <algorithm>

#include "kernels/rearrange.h"
#include "ops/reshape.h"

namespace fgsm {

Shape Transpose::shape(const Values& inputs) const {
  const Shape& from = inputs[0].shape();
  Shape shape;
  for (const int axis : order) {
    checkAxis(axis, from);
    if (std::ranges::count(order, axis) == 1) shape.push_back(from[axis]);
  }
  if (shape.size() != from.size() || order.size() != from.size()) {
    fail(ErrorCode::InvalidModel, order, " is no order of the axes of shape ", from);
  }
  return shape;
}

Value Transpose::vjp(const Value& /*output*/, const Value& cotangent, size_t /*index*/) const {
  std::vector<int> inverse(order.size());
  for (size_t axis = 0; axis < order.size(); ++axis) inverse[order[axis]] = static_cast<int>(axis);
  return transpose(cotangent, inverse);
}

std::unique_ptr<Kernel> Transpose::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  const std::vector<int> from = stridesOf(output.inputs()[0].shape());
  const std::vector<int> to = stridesOf(output.shape());
  Piece piece;
  for (size_t axis = 0; axis < order.size(); ++axis) {
    piece.axes.push_back({output.shape()[axis], from[order[axis]], to[axis]});
  }
  return makeRearrange(output.size(), {piece});
}

Value transpose(const Value& x, const std::vector<int>& order) {
  const Shape shape = Transpose(order).shape({x});
  std::vector<int> long_axes = order;
  std::erase_if(long_axes, [&](int axis) { return x.shape()[axis] == 1; });
  return std::ranges::is_sorted(long_axes) ? reshape(x, shape) : applyOp<Transpose>({x}, order);
}

}  // namespace fgsm
