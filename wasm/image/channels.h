#pragma once

#include <cstdint>
#include <span>

#include "image/pixels.h"

/// A wide row gives each pixel a SIMD vector of its own, from 0 to the white of its depth.
namespace fgsm {

/// Fills `wide` from levels or pixels: transparency lies on white, and colour becomes grey if `grey` asks, or grey
/// colour. The lanes past those channels mean nothing. Up to 16 bytes past the row are read.
void widen(const uint8_t* row, int channels, bool grey, Depth depth, std::span<float> wide);
void widen(const float* row, int channels, bool grey, Depth depth, std::span<float> wide);

/// Interleaved pixels in [0, 1], with 1 or 3 channels.
void narrow(std::span<const float> wide, int channels, Depth depth, float* pixels);

}  // namespace fgsm
