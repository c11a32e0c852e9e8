#include "image/resize.h"

namespace fgsm {

std::span<const float> Resize::forward(std::span<const float> x) {
  for (int y = resampler_.firstRow(); y < resampler_.endRow(); ++y) resampler_.addRow(y, &x[y * from_.rowSize()]);
  resampler_.finish(output_.data());
  return output_;
}

std::span<const float> Resize::backward(std::span<const float> cotangent) {
  if (gradient_.size() == 0) gradient_ = Buffer(from_.size());
  resampler_.transpose(cotangent.data(), gradient_);
  return gradient_;
}

}  // namespace fgsm
