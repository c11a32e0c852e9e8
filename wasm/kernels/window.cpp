#include "kernels/window.h"

#include "tensor/error.h"

namespace fgsm {

int Slide::positions(int extent) const {
  // Keeps every pixel index, and the number of taps, within 31 bits.
  constexpr int kLimit = 1 << 14;
  if (std::min({taps, stride, dilation}) < 1 || std::min(before, after) < 0 ||
      std::max({taps, stride, dilation, before, after}) > kLimit) {
    fail(ErrorCode::InvalidModel, "expected a kernel size, stride and dilation from 1 and pads from 0, all up to ",
         kLimit, ", got ", Shape{taps, stride, dilation}, " and ", Shape{before, after});
  }
  const int room = extent + before + after - reach();
  if (room < 0) {
    fail(ErrorCode::InvalidModel, "a window of ", reach(), " pixels does not fit an axis of ", extent + before + after,
         ", so the input is too small for this model");
  }
  return room / stride + 1;
}

Images Images::of(const Shape& shape) {
  if (shape.size() != 4) fail(ErrorCode::InvalidModel, "expected a tensor of four axes, got shape ", shape);
  return {shape[0], shape[1], shape[2], shape[3]};
}

}  // namespace fgsm
