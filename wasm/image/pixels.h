#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fgsm {

/// An image's extents. Rows run from the top, with 1 (grey), 3 (RGB) or 4 (RGBA) channels interleaved.
struct ImageSize {
  int width = 0;
  int height = 0;
  int channels = 0;

  size_t rowSize() const { return static_cast<size_t>(width) * channels; }
  size_t size() const { return rowSize() * height; }
  bool operator==(const ImageSize& other) const = default;
};

/// How the caller holds an image: as levels from 0 to 255, or as floats in [0, 1].
enum class Depth : uint8_t { Bytes, Floats };

inline constexpr float kTopLevel = 255;
/// How far arithmetic on floats may leave a pixel outside [0, 1].
inline constexpr float kRoundingError = 1e-5F;

/// pixels[i] = levels[i] / 255, correctly rounded.
void toPixels(std::span<const uint8_t> levels, float* pixels);
/// The nearest level to each pixel. It undoes `toPixels` exactly.
void toLevels(std::span<const float> pixels, uint8_t* levels);
/// Fails on NaN and on a value outside [0, 1] by more than a rounding error.
void checkPixels(std::span<const float> pixels);

}  // namespace fgsm
