#pragma once

#include "autodiff/function.h"
#include "image/resampler.h"

namespace fgsm {

/// The resize in front of a model, as a function of the full-size pixels. Both sizes have the same channels.
/// At `Depth::Floats` it is smooth. At `Depth::Bytes` it gives, bit for bit, what the model sees of an 8-bit image,
/// and the gradient passes straight through the rounding.
class Resize final : public Function {
 public:
  Resize(ImageSize from, ImageSize to, ResizeRule rule, Depth depth)
      : from_(from), resampler_(from, to, rule, depth), output_(to.size()) {}

  size_t inputSize() const override { return from_.size(); }
  size_t outputSize() const override { return output_.size(); }
  /// `x` lies in a `Buffer`.
  std::span<const float> forward(std::span<const float> x) override;
  std::span<const float> backward(std::span<const float> cotangent) override;

 private:
  ImageSize from_;
  Resampler resampler_;
  Buffer output_;
  Buffer gradient_;
};

}  // namespace fgsm
