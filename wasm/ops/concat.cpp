#include "ops/concat.h"

#include "kernels/rearrange.h"
#include "ops/slice.h"

namespace fgsm {

Shape Concat::shape(const Values& inputs) const {
  if (inputs.empty()) fail(ErrorCode::InvalidModel, "there is nothing to concatenate");
  Shape shape = inputs[0].shape();
  checkAxis(axis, shape);
  for (const Value& part : std::span(inputs).subspan(1)) {
    Shape expected = shape;
    if (part.rank() == shape.size()) expected[axis] = part.shape()[axis];
    if (part.shape() != expected) {
      fail(ErrorCode::InvalidModel, "cannot concatenate shapes ", inputs[0].shape(), " and ", part.shape());
    }
    shape[axis] += expected[axis];
    elementCount(shape);
  }
  return shape;
}

Value Concat::vjp(const Value& output, const Value& cotangent, size_t index) const {
  int start = 0;
  for (size_t i = 0; i < index; ++i) start += output.inputs()[i].shape()[axis];
  return slice(cotangent, {axis, start, output.inputs()[index].shape()[axis]});
}

std::unique_ptr<Kernel> Concat::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  const int rows = static_cast<int>(product(output.shape(), 0, axis));
  const int row_size = static_cast<int>(output.size()) / rows;
  std::vector<Piece> pieces;
  int offset = 0;
  for (const Value& part : output.inputs()) {
    const int length = static_cast<int>(part.size()) / rows;
    pieces.push_back({{{rows, length, row_size}, {length, 1, 1}}, 0, offset});
    offset += length;
  }
  return makeRearrange(output.size(), std::move(pieces));
}

Value concat(const Values& parts, int axis) { return parts.size() == 1 ? parts[0] : applyOp<Concat>(parts, axis); }

}  // namespace fgsm
