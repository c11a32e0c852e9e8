#pragma once

#include <cstdint>

#include "image/pixels.h"
#include "kernels/simd.h"

/// Four 8-bit levels at a time, held as floats from 0 to 255.
namespace fgsm {

inline simd::Floats loadLevels(const uint8_t* from) {
  const v128_t words = wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
  return simd::Floats(wasm_f32x4_convert_i32x4(words));
}

/// Halves round up, as in Pillow.
inline simd::Floats nearestLevels(simd::Floats x) {
  const simd::Floats clamped = simd::clamp(x, simd::splat(0), simd::splat(kTopLevel));
  return simd::Floats(wasm_f32x4_floor(v128_t(clamped + simd::splat(0.5F))));
}

inline float whiteAt(Depth depth) { return depth == Depth::Bytes ? kTopLevel : 1; }
/// The nearest value that an image of this depth can hold.
inline simd::Floats settle(simd::Floats x, Depth depth) { return depth == Depth::Bytes ? nearestLevels(x) : x; }

inline void storeLevels(uint8_t* to, simd::Floats levels) {
  // Adding 2^23 leaves a whole number in the low byte of each float.
  const auto words = v128_t(levels + simd::splat(0x1p23F));
  wasm_v128_store32_lane(to, wasm_i8x16_shuffle(words, words, 0, 4, 8, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), 0);
}

}  // namespace fgsm
