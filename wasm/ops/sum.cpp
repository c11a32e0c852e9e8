#include "ops/sum.h"

#include <algorithm>

#include "kernels/rearrange.h"
#include "kernels/summation.h"
#include "ops/reshape.h"

namespace fgsm {

namespace {

/// Calls `visit(first, last)` for each stretch of axes on which `small` has extent 1 and `large` has more. Axes of
/// extent 1 in both count only inside a stretch, so that the batch is left alone.
template <class Visit>
void forEachStretch(const Shape& small, const Shape& large, const Visit& visit) {
  bool fits = small.size() == large.size();
  for (size_t axis = 0; fits && axis < small.size(); ++axis) fits = small[axis] == large[axis] || small[axis] == 1;
  if (!fits) fail(ErrorCode::InvalidModel, "cannot broadcast shape ", small, " to ", large);
  const int rank = static_cast<int>(small.size());
  for (int first = 0; first < rank; ++first) {
    if (small[first] == large[first]) continue;
    int last = first;
    while (last < rank && small[last] == 1) ++last;
    visit(first, last);
    first = last;
  }
}

}  // namespace

Shape Sum::shape(const Values& inputs) const {
  Shape shape = inputs[0].shape();
  std::fill(shape.begin() + first, shape.begin() + last, 1);
  return shape;
}

Value Sum::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return broadcastTo(cotangent, output.inputs()[0].shape());
}

std::unique_ptr<Kernel> Sum::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  const Shape& shape = output.inputs()[0].shape();
  return makeSummation(product(shape, 0, first), product(shape, first, last), product(shape, last, shape.size()));
}

Shape Repeat::shape(const Values& inputs) const {
  Shape shape = inputs[0].shape();
  if (shape[first] != 1) fail(ErrorCode::UnsupportedModel, "Expand cannot be batched to shape ", shape);
  std::ranges::copy(extents, shape.begin() + first);
  return shape;
}

Value Repeat::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return sumTo(cotangent, output.inputs()[0].shape());
}

std::unique_ptr<Kernel> Repeat::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  const int outer = static_cast<int>(product(output.shape(), 0, first));
  const int count = static_cast<int>(product(extents, 0, extents.size()));
  const int inner = static_cast<int>(output.size()) / outer / count;
  return makeRearrange(output.size(), {Piece{{{outer, inner, count * inner}, {count, 0, inner}, {inner, 1, 1}}}});
}

Value sumTo(const Value& x, const Shape& shape) {
  Value sum = x;
  forEachStretch(shape, x.shape(), [&](int first, int last) { sum = applyOp<Sum>({sum}, first, last); });
  return sum;
}

Value broadcastTo(const Value& x, const Shape& shape) {
  const Value aligned = withRank(x, shape.size());
  Value repeated = aligned;
  forEachStretch(aligned.shape(), shape, [&](int first, int last) {
    repeated = applyOp<Repeat>({repeated}, first, Shape(shape.begin() + first, shape.begin() + last));
  });
  return repeated;
}

}  // namespace fgsm
