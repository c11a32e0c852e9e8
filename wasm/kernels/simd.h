#pragma once

#include <wasm_simd128.h>

#include <array>
#include <cstddef>
#include <cstring>

/// Four floats at a time, written once for fixed and relaxed SIMD. Arithmetic uses the ordinary operators.
namespace fgsm::simd {

using Floats = __f32x4;
/// All ones in the lanes where a comparison holds.
using Mask = __i32x4;
inline constexpr size_t kLanes = 4;

inline Floats splat(float value) { return Floats(wasm_f32x4_splat(value)); }
/// A constant for a hot loop. V8 builds a literal vector anew at each use, but keeps a loaded one at hand.
inline Floats pinned(float value) {
  const volatile float opaque = value;
  return splat(opaque);
}
inline Floats load(const float* from) { return Floats(wasm_v128_load(from)); }
inline void store(float* to, Floats value) { wasm_v128_store(to, v128_t(value)); }

/// Stores the first `count` lanes, 0 to 3.
inline void storeFirst(float* to, Floats value, size_t count) {
  if ((count & 2) != 0) {
    wasm_v128_store64_lane(to, v128_t(value), 0);
    value = __builtin_shufflevector(value, value, 2, 3, 2, 3);
    to += 2;
  }
  if ((count & 1) != 0) *to = value[0];
}

inline void storeUpTo(float* to, Floats value, size_t count) {
  count >= kLanes ? store(to, value) : storeFirst(to, value, count);
}

/// a·b + c, in one instruction where relaxed SIMD has it.
inline Floats multiplyAdd(Floats a, Floats b, Floats c) {
#ifdef __wasm_relaxed_simd__
  return Floats(wasm_f32x4_relaxed_madd(v128_t(a), v128_t(b), v128_t(c)));
#else
  return a * b + c;
#endif
}

// The "pseudo" forms are one instruction on x86. They return `a` if either operand is NaN.
inline Floats min(Floats a, Floats b) { return Floats(wasm_f32x4_pmin(v128_t(a), v128_t(b))); }
inline Floats max(Floats a, Floats b) { return Floats(wasm_f32x4_pmax(v128_t(a), v128_t(b))); }
inline Floats clamp(Floats x, Floats low, Floats high) { return min(max(x, low), high); }
inline Floats abs(Floats x) { return Floats(wasm_f32x4_abs(v128_t(x))); }
inline Floats sqrt(Floats x) { return Floats(wasm_f32x4_sqrt(v128_t(x))); }
/// To the nearest integer, ties to even.
inline Floats round(Floats x) { return Floats(wasm_f32x4_nearest(v128_t(x))); }
/// x where `mask` holds, else zero.
inline Floats keep(Floats x, Mask mask) { return Floats(Mask(x) & mask); }
inline Floats select(Mask mask, Floats yes, Floats no) {
  return Floats(wasm_v128_bitselect(v128_t(yes), v128_t(no), v128_t(mask)));
}
/// -1, 0 or 1.
inline Floats sign(Floats x) { return keep(splat(1), x > splat(0)) - keep(splat(1), x < splat(0)); }
inline float sum(Floats x) { return (x[0] + x[1]) + (x[2] + x[3]); }

/// output[i] = function(inputs[i]...) for i below `count`. It may run in place. It writes nothing past the end, but
/// reads up to three floats past it, which a `Buffer` allows.
template <class Function, class... Inputs>
inline void map(size_t count, float* output, const Function& function, const Inputs*... inputs) {
  for (; count >= 2 * kLanes; count -= 2 * kLanes, output += 2 * kLanes, ((inputs += 2 * kLanes), ...)) {
    const Floats first = function(load(inputs)...);
    const Floats second = function(load(inputs + kLanes)...);
    store(output, first);
    store(output + kLanes, second);
  }
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < count; i += kLanes) storeUpTo(output + i, function(load(inputs + i)...), count - i);
}

/// Neighbouring vectors that a loop keeps in registers.
template <size_t Vectors>
struct Block : std::array<Floats, Vectors> {
  void load(const float* from) {
    for (size_t i = 0; i < Vectors; ++i) (*this)[i] = simd::load(from + i * kLanes);
  }
  /// Only a block of one vector may have `room` for fewer floats than it holds.
  void store(float* to, size_t room) const {
    if constexpr (Vectors == 1) {
      storeUpTo(to, (*this)[0], room);
    } else {
      for (size_t i = 0; i < Vectors; ++i) simd::store(to + i * kLanes, (*this)[i]);
    }
  }
};

/// Covers the channels with blocks of `Vectors` vectors, then of half as many and so on, and calls
/// `visit(first_channel, Block<n>{})` for each.
template <size_t Vectors, class Visit>
[[gnu::always_inline]] inline void forChannelBlocks(size_t channels, const Visit& visit, size_t channel = 0) {
  for (; channel + (Vectors == 1 ? 1 : Vectors * kLanes) <= channels; channel += Vectors * kLanes) {
    [[clang::always_inline]] visit(channel, Block<Vectors>{});
  }
  if constexpr (Vectors > 1) forChannelBlocks<Vectors / 2>(channels, visit, channel);
}

/// `memcpy` and `memset` become calls out of wasm, which cost more than a short run takes.
inline constexpr size_t kLongRun = 512;

inline void copy(size_t count, float* output, const float* input) {
  if (count >= kLongRun) {
    std::memcpy(output, input, count * sizeof(float));
  } else {
    map(count, output, [](Floats x) { return x; }, input);
  }
}

inline void fill(size_t count, float* output, float value) {
  map(count, output, [value] { return splat(value); });
}

inline void accumulate(size_t count, float* output, const float* input) {
  map(count, output, [](Floats a, Floats b) { return a + b; }, output, input);
}

}  // namespace fgsm::simd
