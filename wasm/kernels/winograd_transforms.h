#pragma once

#include <array>

#include "kernels/simd.h"

namespace fgsm {

/// The one-dimensional transforms of Winograd's minimal filtering F(Tile, Taps), as in Lavin and Gray (arXiv
/// 1509.09308): output = Aᵀ[(G·filter) ⊙ (Bᵀ·input)].
template <size_t Tile, size_t Taps>
struct WinogradTransforms;

template <size_t Size>
using Line = std::array<simd::Floats, Size>;

/// Interpolates at 0, ±1 and ∞.
template <>
struct WinogradTransforms<2, 3> {
  static constexpr int kProducts = 4;

  static Line<4> filter(const Line<3>& g) {
    return {g[0], (g[0] + g[1] + g[2]) * 0.5F, (g[0] - g[1] + g[2]) * 0.5F, g[2]};
  }
  static Line<4> input(const Line<4>& d) { return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3]}; }
  static Line<2> output(const Line<4>& m) { return {m[0] + m[1] + m[2], m[1] - m[2] - m[3]}; }
};

/// F(2, 3) on the first three taps and F(2, 2) on the other two. That is one product more than the fewest possible, and
/// keeps each result to its own patch.
template <>
struct WinogradTransforms<2, 5> {
  using Head = WinogradTransforms<2, 3>;
  static constexpr int kProducts = 7;

  static Line<7> filter(const Line<5>& g) {
    const Line<4> head = Head::filter({g[0], g[1], g[2]});
    return {head[0], head[1], head[2], head[3], g[3], g[3] + g[4], g[4]};
  }
  static Line<7> input(const Line<6>& d) {
    const Line<4> head = Head::input({d[0], d[1], d[2], d[3]});
    return {head[0], head[1], head[2], head[3], d[3] - d[4], d[4], d[4] - d[5]};
  }
  static Line<2> output(const Line<7>& m) { return Head::output({m[0] + m[4], m[1] + m[5], m[2], m[3] + m[6]}); }
};

/// Interpolates at 0, ±a, ±b and ∞. Points on either side of 1 lose less to rounding than the paper's ±1 and ±2.
template <>
struct WinogradTransforms<4, 3> {
  static constexpr int kProducts = 6;
  static constexpr float kA = 0.625F;
  static constexpr float kB = 1.5F;
  static constexpr float kA2 = kA * kA;
  static constexpr float kB2 = kB * kB;

  static Line<6> filter(const Line<3>& g) {
    const simd::Floats even_a = g[0] + kA2 * g[2];
    const simd::Floats even_b = g[0] + kB2 * g[2];
    constexpr float kScaleA = 2 * kA2 * (kA2 - kB2);
    constexpr float kScaleB = 2 * kB2 * (kB2 - kA2);
    return {g[0] / (kA2 * kB2),
            (even_a + kA * g[1]) / kScaleA,
            (even_a - kA * g[1]) / kScaleA,
            (even_b + kB * g[1]) / kScaleB,
            (even_b - kB * g[1]) / kScaleB,
            g[2]};
  }

  Line<6> input(const Line<6>& d) const {
    using simd::multiplyAdd;
    const simd::Floats even_a = multiplyAdd(minus_b2, d[2], d[4]);
    const simd::Floats odd_a = a * multiplyAdd(minus_b2, d[1], d[3]);
    const simd::Floats even_b = multiplyAdd(minus_a2, d[2], d[4]);
    const simd::Floats slope_b = multiplyAdd(minus_a2, d[1], d[3]);
    const simd::Floats odd_b = b * slope_b;
    return {multiplyAdd(minus_a2, multiplyAdd(minus_b2, d[0], d[2]), even_a),
            even_a + odd_a,
            even_a - odd_a,
            even_b + odd_b,
            even_b - odd_b,
            multiplyAdd(minus_b2, slope_b, multiplyAdd(minus_a2, d[3], d[5]))};
  }

  Line<4> output(const Line<6>& m) const {
    using simd::multiplyAdd;
    const simd::Floats even_a = m[1] + m[2];
    const simd::Floats odd_a = a * (m[1] - m[2]);
    const simd::Floats even_b = m[3] + m[4];
    const simd::Floats odd_b = b * (m[3] - m[4]);
    return {m[0] + even_a + even_b, odd_a + odd_b, multiplyAdd(a2, even_a, b2 * even_b),
            multiplyAdd(a2, odd_a, multiplyAdd(b2, odd_b, m[5]))};
  }

  simd::Floats a = simd::pinned(kA);
  simd::Floats b = simd::pinned(kB);
  simd::Floats a2 = simd::pinned(kA2);
  simd::Floats b2 = simd::pinned(kB2);
  simd::Floats minus_a2 = simd::pinned(-kA2);
  simd::Floats minus_b2 = simd::pinned(-kB2);
};

/// Applies a one-dimensional transform down the columns of a square and then along its rows.
template <size_t From, size_t To, class Transform, class Read, class Write>
[[gnu::always_inline]] inline void transformSquare(const Transform& transform, const Read& read, const Write& write) {
  std::array<Line<From>, To> half;
#pragma clang loop unroll(full)
  for (size_t x = 0; x < From; ++x) {
    Line<From> column;
    for (size_t y = 0; y < From; ++y) column[y] = read(y * From + x);
    const Line<To> result = transform(column);
    for (size_t y = 0; y < To; ++y) half[y][x] = result[y];
  }
#pragma clang loop unroll(full)
  for (size_t y = 0; y < To; ++y) {
    const Line<To> result = transform(half[y]);
    for (size_t x = 0; x < To; ++x) write(y * To + x, result[x]);
  }
}

}  // namespace fgsm
