#pragma once

#include <span>

/// Passes over pixels that several attacks share. As everywhere, a span has three readable floats behind it.
namespace fgsm {

using Pixels = std::span<float>;
using ConstPixels = std::span<const float>;

// Sums are taken in double precision, where the square of any float neither vanishes nor overflows.
double l1Norm(ConstPixels x);
double l2Norm(ConstPixels x);
double l2Distance(ConstPixels a, ConstPixels b);
/// slope · (to − from): what a linear function gains on the way.
double gainAlong(ConstPixels slope, ConstPixels from, ConstPixels to);

void copy(Pixels to, ConstPixels from);
void clampToUnit(Pixels x);
/// out = a·x + b·y. It may run in place.
void combine(Pixels out, float a, ConstPixels x, float b, ConstPixels y);
/// out = from + share·(to − from), which is exactly `from` where the two agree. It may run in place.
void interpolate(Pixels out, ConstPixels from, ConstPixels to, float share);
/// sum = decay·sum + x / ‖x‖₁. An x of zero adds nothing.
void accumulateShares(Pixels sum, float decay, ConstPixels x);

/// The sizes of a perturbation. `l0` counts the values that changed.
struct Distance {
  double linf = 0;
  double l2 = 0;
  double l0 = 0;
};

/// Between 8-bit images the sums run over whole levels, so that 8 levels are exactly 8 / 255.
Distance distanceBetween(ConstPixels a, ConstPixels b, bool eight_bit);

}  // namespace fgsm
