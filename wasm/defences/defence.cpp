#include "defences/defence.h"

#include "kernels/simd.h"

namespace fgsm {
namespace {

/// The nearest of the values k / `top` in [0, 1].
void quantise(size_t count, float* output, const float* x, float top) {
  const auto round = [top](simd::Floats value) {
    return simd::round(simd::clamp(value, simd::splat(0), simd::splat(1)) * top) / top;
  };
  simd::map(count, output, round, x);
}

/// Xu et al. 2018.
class BitDepth final : public Defence {
 public:
  BitDepth(int bits, ImageSize size, Depth depth) : Defence(size, depth), top_(static_cast<float>((1 << bits) - 1)) {}

 private:
  void filter(const float* x, float* output) override { quantise(size_.size(), output, x, top_); }

  float top_;
};

}  // namespace

std::span<const float> Defence::forward(std::span<const float> x) {
  filter(x.data(), output_.data());
  if (depth_ == Depth::Bytes) quantise(output_.size(), output_.data(), output_.data(), kTopLevel);
  return output_;
}

std::unique_ptr<Defence> makeDefence(DefenceType type, float strength, ImageSize size, Depth depth) {
  const auto whole = static_cast<int>(strength);
  if (type == DefenceType::Jpeg) return makeJpeg(whole, size, depth);
  if (type == DefenceType::BitDepth) return std::make_unique<BitDepth>(whole, size, depth);
  if (type == DefenceType::Median) return makeMedian(whole, size, depth);
  return makeBlur(strength, size, depth);
}

}  // namespace fgsm
