#pragma once

#include <cstdint>
#include <memory>

#include "autodiff/function.h"
#include "image/pixels.h"
#include "tensor/buffer.h"

namespace fgsm {

enum class DefenceType : uint8_t { Jpeg, BitDepth, Median, Blur };

/// A filter from an image to one of the same size and depth, with 1 or 3 channels. Gradients pass straight through
/// every rounding (Athalye et al. 2018), so a defence that only rounds keeps the `backward` given here.
class Defence : public Function {
 public:
  Defence(ImageSize size, Depth depth) : size_(size), depth_(depth), output_(size.size()) {}

  size_t inputSize() const final { return output_.size(); }
  size_t outputSize() const final { return output_.size(); }
  std::span<const float> forward(std::span<const float> x) final;
  std::span<const float> backward(std::span<const float> cotangent) override { return cotangent; }

 protected:
  virtual void filter(const float* x, float* output) = 0;

  const ImageSize size_;

 private:
  Depth depth_;
  Buffer output_;
};

/// `strength` is the quality, the bits, the window's side or sigma, already checked.
std::unique_ptr<Defence> makeDefence(DefenceType type, float strength, ImageSize size, Depth depth);

std::unique_ptr<Defence> makeJpeg(int quality, ImageSize size, Depth depth);
std::unique_ptr<Defence> makeMedian(int side, ImageSize size, Depth depth);
std::unique_ptr<Defence> makeBlur(float sigma, ImageSize size, Depth depth);

}  // namespace fgsm
