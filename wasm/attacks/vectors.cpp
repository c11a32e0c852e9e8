#include "attacks/vectors.h"

#include <algorithm>
#include <cmath>

#include "kernels/simd.h"

namespace fgsm {
namespace {

using simd::Floats;
using Doubles = __f64x2;

/// Σ left·right, where `term` gives both factors for four elements.
template <class Term, class... Inputs>
double sumOfProducts(size_t count, const Term& term, const Inputs*... inputs) {
  const auto low = [](Floats x) { return Doubles(wasm_f64x2_promote_low_f32x4(v128_t(x))); };
  const auto high = [low](Floats x) { return low(__builtin_shufflevector(x, x, 2, 3, 2, 3)); };
  Doubles low_sum{};
  Doubles high_sum{};
  size_t i = 0;
  for (; i + simd::kLanes <= count; i += simd::kLanes) {
    const auto [left, right] = term(simd::load(inputs + i)...);
    low_sum += low(left) * low(right);
    high_sum += high(left) * high(right);
  }
  double total = low_sum[0] + low_sum[1] + high_sum[0] + high_sum[1];
  for (; i < count; ++i) {
    const auto [left, right] = term(simd::splat(inputs[i])...);
    total += static_cast<double>(left[0]) * right[0];
  }
  return total;
}

struct Factors {
  Floats left;
  Floats right;
};

}  // namespace

double l1Norm(ConstPixels x) {
  return sumOfProducts(x.size(), [](Floats v) { return Factors{simd::abs(v), simd::splat(1)}; }, x.data());
}

double l2Norm(ConstPixels x) {
  return std::sqrt(sumOfProducts(x.size(), [](Floats v) { return Factors{v, v}; }, x.data()));
}

double l2Distance(ConstPixels a, ConstPixels b) {
  const auto square = [](Floats u, Floats v) { return Factors{u - v, u - v}; };
  return std::sqrt(sumOfProducts(a.size(), square, a.data(), b.data()));
}

double gainAlong(ConstPixels slope, ConstPixels from, ConstPixels to) {
  const auto gain = [](Floats g, Floats u, Floats v) { return Factors{g, v - u}; };
  return sumOfProducts(slope.size(), gain, slope.data(), from.data(), to.data());
}

void copy(Pixels to, ConstPixels from) {
  if (to.data() != from.data()) simd::copy(to.size(), to.data(), from.data());
}

void clampToUnit(Pixels x) {
  simd::map(x.size(), x.data(), [](Floats v) { return simd::clamp(v, simd::splat(0), simd::splat(1)); }, x.data());
}

void combine(Pixels out, float a, ConstPixels x, float b, ConstPixels y) {
  simd::map(out.size(), out.data(), [a, b](Floats u, Floats v) { return a * u + b * v; }, x.data(), y.data());
}

void interpolate(Pixels out, ConstPixels from, ConstPixels to, float share) {
  const auto between = [share](Floats u, Floats v) { return u + share * (v - u); };
  simd::map(out.size(), out.data(), between, from.data(), to.data());
}

void accumulateShares(Pixels sum, float decay, ConstPixels x) {
  const auto size = static_cast<float>(l1Norm(x));
  const auto add = [decay, divisor = size > 0 ? size : 1](Floats old, Floats v) { return decay * old + v / divisor; };
  simd::map(sum.size(), sum.data(), add, sum.data(), x.data());
}

Distance distanceBetween(ConstPixels a, ConstPixels b, bool eight_bit) {
  Floats peak{};
  simd::Mask changed{};
  // The scalar tail fills all four lanes with one element, so its changes are counted apart.
  const size_t whole = a.size() - a.size() % simd::kLanes;
  const auto square = [&](Floats u, Floats v) {
    const Floats gap = eight_bit ? simd::round(simd::abs(u - v) * 255.0F) : simd::abs(u - v);
    peak = simd::max(peak, gap);
    changed -= gap > simd::splat(0);
    return Factors{gap, gap};
  };
  double squares = sumOfProducts(whole, square, a.data(), b.data());
  double count = changed[0] + changed[1] + changed[2] + changed[3];
  changed = simd::Mask{};
  squares += sumOfProducts(a.size() - whole, square, a.data() + whole, b.data() + whole);
  count += changed[0];
  const double unit = eight_bit ? 255 : 1;
  return {std::max({peak[0], peak[1], peak[2], peak[3]}) / unit, std::sqrt(squares) / unit, count};
}

}  // namespace fgsm
