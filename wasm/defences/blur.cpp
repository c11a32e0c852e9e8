#include <cmath>

#include "defences/defence.h"
#include "defences/padded_image.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

/// Where the Gaussian is cut off, in standard deviations, as in SciPy.
constexpr float kReach = 4;

void addScaled(size_t count, float* sum, float weight, const float* x) {
  simd::map(count, sum, [weight](simd::Floats old, simd::Floats value) { return old + weight * value; }, sum, x);
}

/// A Gaussian blur, down and then across, with the edge pixels repeated. It is linear, so its gradient is exact.
class Blur final : public Defence {
 public:
  Blur(float sigma, ImageSize size, Depth depth)
      : Defence(size, depth),
        radius_(static_cast<int>(std::floor(kReach * sigma + 0.5F))),
        weights_(2 * radius_ + 1),
        row_(static_cast<size_t>(size.width + 2 * radius_) * size.channels),
        padded_(size, radius_),
        gradient_(size.size()) {
    double total = 0;
    for (int tap = -radius_; tap <= radius_; ++tap) {
      total += weights_[tap + radius_] = static_cast<float>(std::exp(-0.5 * tap * tap / (sigma * sigma)));
    }
    for (float& weight : weights_) weight = static_cast<float>(weight / total);
  }

  std::span<const float> backward(std::span<const float> cotangent) override {
    padded_.clear();
    for (int y = 0; y < size_.height; ++y) {
      simd::fill(row_.size(), row_.data(), 0);
      for (int tap = 0; tap <= 2 * radius_; ++tap) {
        addScaled(size_.rowSize(), &row_[tap * size_.channels], weights_[tap], &cotangent[y * size_.rowSize()]);
      }
      for (int tap = 0; tap <= 2 * radius_; ++tap) {
        addScaled(row_.size(), padded_.at(y + tap - radius_, -radius_), weights_[tap], row_.data());
      }
    }
    padded_.fold(gradient_.data());
    return gradient_;
  }

 private:
  void filter(const float* x, float* output) override {
    padded_.extend(x);
    for (int y = 0; y < size_.height; ++y, output += size_.rowSize()) {
      simd::fill(row_.size(), row_.data(), 0);
      for (int tap = 0; tap <= 2 * radius_; ++tap) {
        addScaled(row_.size(), row_.data(), weights_[tap], padded_.at(y + tap - radius_, -radius_));
      }
      simd::fill(size_.rowSize(), output, 0);
      for (int tap = 0; tap <= 2 * radius_; ++tap) {
        addScaled(size_.rowSize(), output, weights_[tap], &row_[tap * size_.channels]);
      }
      // The weights' rounding errors could lift white above one.
      simd::map(size_.rowSize(), output, [](simd::Floats value) { return simd::min(value, simd::splat(1)); }, output);
    }
  }

  int radius_;
  Buffer weights_;
  /// One padded row, between the two passes.
  Buffer row_;
  PaddedImage padded_;
  Buffer gradient_;
};

}  // namespace

std::unique_ptr<Defence> makeBlur(float sigma, ImageSize size, Depth depth) {
  return std::make_unique<Blur>(sigma, size, depth);
}

}  // namespace fgsm
