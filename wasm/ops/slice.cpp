#include "ops/slice.h"

#include <algorithm>

#include "kernels/rearrange.h"

namespace fgsm {

namespace {

/// Copies the section out of a tensor of shape `whole`.
Piece pieceOf(const Section& section, const Shape& whole) {
  const int inner = stridesOf(whole)[section.axis];
  const int outer = static_cast<int>(product(whole, 0, section.axis));
  const int step = section.count > 1 ? section.step : 1;
  return {{{outer, whole[section.axis] * inner, section.count * inner},
           {section.count, step * inner, inner},
           {inner, 1, 1}},
          section.start * inner};
}

}  // namespace

Shape Slice::shape(const Values& inputs) const {
  Shape shape = inputs[0].shape();
  checkAxis(section.axis, shape);
  const int64_t last = section.start + (section.count - int64_t{1}) * section.step;
  if (section.step == 0 || std::min<int64_t>(section.start, last) < 0 ||
      std::max<int64_t>(section.start, last) >= shape[section.axis]) {
    fail(ErrorCode::InvalidModel, "cannot take indices ", section.start, " to ", last, " of an axis of ",
         shape[section.axis]);
  }
  shape[section.axis] = section.count;
  return shape;
}

Value Slice::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return applyOp<Embed>({cotangent}, section, output.inputs()[0].shape()[section.axis]);
}

std::unique_ptr<Kernel> Slice::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  return makeRearrange(output.size(), {pieceOf(section, output.inputs()[0].shape())});
}

Shape Embed::shape(const Values& inputs) const {
  Shape shape = inputs[0].shape();
  if (shape[section.axis] != section.count) fail(ErrorCode::UnsupportedModel, "Pad cannot be batched to shape ", shape);
  shape[section.axis] = extent;
  return shape;
}

Value Embed::vjp(const Value& /*output*/, const Value& cotangent, size_t /*index*/) const {
  return slice(cotangent, section);
}

std::unique_ptr<Kernel> Embed::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  Piece piece = pieceOf(section, output.shape());
  std::swap(piece.source_offset, piece.target_offset);
  for (Piece::Axis& axis : piece.axes) std::swap(axis.source_stride, axis.target_stride);
  return makeRearrange(output.size(), {piece});
}

Value slice(const Value& x, Section section) {
  const bool whole = Slice(section).shape({x}) == x.shape() && section.start == 0;
  return whole ? x : applyOp<Slice>({x}, section);
}

Value pad(const Value& x, int axis, int before, int after) {
  checkAxis(axis, x.shape());
  const int extent = x.shape()[axis];
  const int64_t kept = int64_t{extent} + std::min(before, 0) + std::min(after, 0);
  const int64_t padded = int64_t{extent} + before + after;
  if (kept < 1 || std::cmp_greater(padded, kMaxElements)) {
    fail(kept < 1 ? ErrorCode::InvalidModel : ErrorCode::TooLarge, "cannot pad an axis of ", extent, " by ",
         Shape{before, after});
  }
  const Value cropped = slice(x, {axis, -std::min(before, 0), static_cast<int>(kept)});
  if (padded == kept) return cropped;
  return applyOp<Embed>({cropped}, Section{axis, std::max(before, 0), static_cast<int>(kept)},
                        static_cast<int>(padded));
}

}  // namespace fgsm
