#include "image/pixels.h"

#include <algorithm>
#include <cmath>

#include "image/levels.h"
#include "tensor/error.h"

namespace fgsm {

void toPixels(std::span<const uint8_t> levels, float* pixels) {
  size_t i = 0;
  for (; i + simd::kLanes <= levels.size(); i += simd::kLanes) {
    simd::store(pixels + i, loadLevels(&levels[i]) / simd::splat(kTopLevel));
  }
  for (; i < levels.size(); ++i) pixels[i] = static_cast<float>(levels[i]) / kTopLevel;
}

void toLevels(std::span<const float> pixels, uint8_t* levels) {
  size_t i = 0;
  for (; i + simd::kLanes <= pixels.size(); i += simd::kLanes) {
    storeLevels(levels + i, nearestLevels(simd::load(&pixels[i]) * simd::splat(kTopLevel)));
  }
  for (; i < pixels.size(); ++i) levels[i] = static_cast<uint8_t>(nearestLevels(simd::splat(pixels[i] * kTopLevel))[0]);
}

void checkPixels(std::span<const float> pixels) {
  constexpr float kReach = 0.5F + kRoundingError;
  size_t i = 0;
  for (; i + simd::kLanes <= pixels.size(); i += simd::kLanes) {
    const simd::Mask inside = simd::abs(simd::load(&pixels[i]) - simd::splat(0.5F)) <= simd::splat(kReach);
    if (!wasm_i32x4_all_true(v128_t(inside))) break;
  }
  for (const float pixel : pixels.subspan(i)) {
    if (!std::isfinite(pixel)) fail(ErrorCode::NotFinite, "image.data: expected floats in [0, 1], got NaN or infinity");
    if (std::abs(pixel - 0.5F) > kReach) {
      fail(ErrorCode::InvalidImage, "image.data: expected floats in [0, 1], got ", double{pixel},
           ". Divide levels by 255, and leave normalising to the `normalize` option.");
    }
  }
}

}  // namespace fgsm
