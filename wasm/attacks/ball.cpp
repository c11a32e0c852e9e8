#include "attacks/ball.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "image/pixels.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using simd::Floats;
using simd::Mask;

/// Fractions of a level are told apart to one part in this many. A power of two, so that scaling by it is exact.
constexpr int kFractionBins = 1024;

float floatAtMost(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? std::bit_cast<float>(std::bit_cast<uint32_t>(nearest) - 1) : nearest;
}

}  // namespace

void ascend(Norm norm, Pixels x, ConstPixels from, ConstPixels slope, float length) {
  if (norm == Norm::Linf) {
    const auto step = [length](Floats at, Floats g) { return at + length * simd::sign(g); };
    simd::map(x.size(), x.data(), step, from.data(), slope.data());
    return;
  }
  const auto size = static_cast<float>(l2Norm(slope));
  // A division, because the reciprocal of a tiny norm overflows.
  const auto step = [length, divisor = size > 0 ? size : 1](Floats at, Floats g) {
    return at + length * (g / divisor);
  };
  simd::map(x.size(), x.data(), step, from.data(), slope.data());
}

void fillWithNoise(Norm norm, Pixels slope, Random& random) {
  // The half step keeps a uniform value off zero, whose sign would be no move.
  for (float& value : slope) value = norm == Norm::L2 ? random.bell() : 2 * random.uniform() - 1 + 0x1p-24F;
}

Ball::Ball(Norm norm, double epsilon, ConstPixels centre)
    : norm_(norm),
      epsilon_(epsilon),
      radius_(floatAtMost(std::min(epsilon, norm == Norm::Linf ? 1 : std::sqrt(static_cast<double>(centre.size()))))),
      centre_(centre) {}

void Ball::project(Pixels x) const { norm_ == Norm::Linf ? projectLinf(x) : projectL2(x); }

void Ball::projectLinf(Pixels x) const {
  const auto clamp = [radius = simd::splat(radius_)](Floats value, Floats centre) {
    // A bound that was rounded outwards moves in by one float: a true mask is the integer -1. Of the two
    // differences that test the upper bound, one is exact. A lower bound above zero has an exact difference.
    Floats high = centre + radius;
    high = Floats(Mask(high) + ((high - centre > radius) | (high - radius > centre)));
    Floats low = simd::max(centre - radius, simd::splat(0));
    low = Floats(Mask(low) - (centre - low > radius));
    return simd::clamp(value, low, simd::min(high, simd::splat(1)));
  };
  simd::map(x.size(), x.data(), clamp, x.data(), centre_.data());
}

void Ball::projectL2(Pixels x) const {
  double distance = l2Distance(x, centre_);
  for (double margin = 0x1p-22; distance > epsilon_; margin *= 4) {
    interpolate(x, centre_, x, static_cast<float>(epsilon_ / distance * std::max(1 - margin, 0.0)));
    distance = l2Distance(x, centre_);
  }
  clampToUnit(x);
}

// Rounding to the nearest level would erase a faint perturbation and could push a strong one out of the ball. Instead
// every change is rounded down, and those with the largest fractions are rounded up until the length is restored.
float Ball::roundingThreshold(ConstPixels x) const {
  std::array<uint32_t, kFractionBins> counts{};
  std::array<uint64_t, kFractionBins> wholes{};
  uint64_t spent = 0;
  for (size_t i = 0; i < x.size(); ++i) {
    const auto change = static_cast<uint32_t>(std::abs(x[i] - centre_[i]) * kTopLevel * kFractionBins);
    if (change == 0) continue;
    const uint64_t whole = change / kFractionBins;
    spent += whole * whole;
    counts[change % kFractionBins] += 1;
    wholes[change % kFractionBins] += whole;
  }
  const double length = l2Distance(x, centre_) * kTopLevel;
  const double budget = std::min(length * length + 0.5, epsilon_ * epsilon_ * kTopLevel * kTopLevel * (1 + 1e-12));
  int bin = kFractionBins - 1;
  for (; bin > 0; --bin) {
    spent += 2 * wholes[bin] + counts[bin];
    if (static_cast<double>(spent) > budget) break;
  }
  return static_cast<float>(bin + 1) / kFractionBins;
}

void Ball::roundToLevels(Pixels x) const {
  const auto round = [threshold = norm_ == Norm::L2 ? roundingThreshold(x) : 0.5F](Floats value, Floats centre) {
    const Floats change = simd::abs(value - centre) * kTopLevel;
    const auto whole = Floats(wasm_f32x4_floor(v128_t(change)));
    const Floats levels = whole + simd::keep(simd::splat(1), change - whole >= simd::splat(threshold));
    const Floats level = simd::round(centre * kTopLevel) + simd::sign(value - centre) * levels;
    return simd::clamp(level / kTopLevel, simd::splat(0), simd::splat(1));
  };
  simd::map(x.size(), x.data(), round, x.data(), centre_.data());
}

void Ball::sample(Pixels x, Random& random) const {
  fillWithNoise(norm_, x, random);
  if (norm_ == Norm::Linf) {
    combine(x, 1, centre_, radius_, x);
  } else {
    const double share = std::exp(std::log(1.0 - random.uniform()) / static_cast<double>(x.size()));
    ascend(norm_, x, centre_, x, static_cast<float>(share * radius_));
  }
  project(x);
}

}  // namespace fgsm
