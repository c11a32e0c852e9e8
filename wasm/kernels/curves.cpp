#include "kernels/curves.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "kernels/microkernels.h"
#include "kernels/simd.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::pinned;

template <float (*Function)(float)>
void scalarLoop(size_t count, const float* x, float* y) {
  for (size_t i = 0; i < count; ++i) y[i] = Function(x[i]);
}

void sigmoid(size_t count, const float* x, float* y) { xnnpack::kSigmoid(count * sizeof(float), x, y, nullptr); }
void tanh(size_t count, const float* x, float* y) { xnnpack::kTanh(count * sizeof(float), x, y, nullptr); }

/// y = outer(x, sigmoid(inner(x))).
template <class Inner, class Outer>
void throughSigmoid(size_t count, const float* x, float* y, const Inner& inner, const Outer& outer) {
  constexpr size_t kChunk = 512;
  std::array<float, kChunk + simd::kLanes> buffer;  // NOLINT(*-member-init): written before it is read
  for (size_t done = 0; done < count; done += kChunk) {
    const size_t size = std::min(kChunk, count - done);
    simd::map(size, buffer.data(), inner, x + done);
    sigmoid(size, buffer.data(), buffer.data());
    simd::map(size, y + done, outer, x + done, buffer.data());
  }
}

constexpr auto kIdentity = [](Floats x) { return x; };

/// k²·s·(1 − s) at s = sigmoid(k·x) is the slope of sigmoid for k = 1 and of tanh for k = 2. Taken on the negative
/// side, 1 − s never rounds to zero.
template <int Scale>
void bellSlope(size_t count, const float* x, float* y) {
  const Floats scale = pinned(-Scale);
  const Floats height = pinned(Scale * Scale);
  const Floats one = pinned(1);
  throughSigmoid(
      count, x, y, [=](Floats v) { return scale * simd::abs(v); },
      [=](Floats, Floats s) { return height * s * (one - s); });
}

void silu(size_t count, const float* x, float* y) {
  throughSigmoid(count, x, y, kIdentity, [](Floats v, Floats s) { return v * s; });
}

void siluSlope(size_t count, const float* x, float* y) {
  const Floats one = pinned(1);
  throughSigmoid(count, x, y, kIdentity, [=](Floats v, Floats s) { return s * simd::multiplyAdd(v, one - s, one); });
}

/// y = outer(x, exp(−x²)), since exp(z) = s / (1 − s) at s = sigmoid(z).
template <class Outer>
void throughGaussian(size_t count, const float* x, float* y, const Outer& outer) {
  const Floats one = pinned(1);
  throughSigmoid(
      count, x, y, [](Floats v) { return -(v * v); }, [=](Floats v, Floats s) { return outer(v, s / (one - s)); });
}

/// Abramowitz and Stegun 7.1.26, within 1.5e-7.
void erf(size_t count, const float* x, float* y) {
  const Floats one = pinned(1);
  const Floats p = pinned(0.3275911F);
  const std::array a = {pinned(1.061405429F), pinned(-1.453152027F), pinned(1.421413741F), pinned(-0.284496736F),
                        pinned(0.254829592F)};
  throughGaussian(count, x, y, [=](Floats v, Floats gaussian) {
    const Floats t = one / simd::multiplyAdd(p, simd::abs(v), one);
    Floats series = a[0];
    for (size_t i = 1; i < a.size(); ++i) series = simd::multiplyAdd(series, t, a[i]);
    return simd::sign(v) * (one - series * t * gaussian);
  });
}

void erfSlope(size_t count, const float* x, float* y) {
  const Floats height = pinned(2 * std::numbers::inv_sqrtpi_v<float>);
  throughGaussian(count, x, y, [=](Floats, Floats gaussian) { return height * gaussian; });
}

void hardSwish(size_t count, const float* x, float* y) {
  const Floats sixth = pinned(1.0F / 6);
  const Floats half = pinned(0.5F);
  const Floats one = pinned(1);
  simd::map(count, y, [=](Floats v) { return v * simd::clamp(simd::multiplyAdd(v, sixth, half), Floats{}, one); }, x);
}

void hardSwishSlope(size_t count, const float* x, float* y) {
  const Floats third = pinned(1.0F / 3);
  const Floats half = pinned(0.5F);
  const Floats one = pinned(1);
  const Floats three = pinned(3);
  simd::map(
      count, y,
      [=](Floats v) { return simd::select(v < three, simd::keep(simd::multiplyAdd(v, third, half), v > -three), one); },
      x);
}

template <Floats (*Function)(Floats)>
void vectorLoop(size_t count, const float* x, float* y) {
  simd::map(count, y, Function, x);
}

Floats reciprocal(Floats x) { return 1.0F / x; }
Floats sqrtSlope(Floats x) { return 0.5F / simd::sqrt(x); }
float softplus(float x) { return std::max(x, 0.0F) + std::log1p(std::exp(-std::abs(x))); }

struct CurveEntry {
  const char* name;
  CurveLoop value;
  CurveLoop slope;
};

/// In the order of `Curve`.
constexpr std::array<CurveEntry, 10> kCurves = {{
    {"Abs", vectorLoop<simd::abs>, vectorLoop<simd::sign>},
    {"Erf", erf, erfSlope},
    {"Exp", scalarLoop<expf>, scalarLoop<expf>},
    {"HardSwish", hardSwish, hardSwishSlope},
    {"Log", scalarLoop<logf>, vectorLoop<reciprocal>},
    {"Sigmoid", sigmoid, bellSlope<1>},
    {"Swish", silu, siluSlope},
    {"Softplus", scalarLoop<softplus>, sigmoid},
    {"Sqrt", vectorLoop<simd::sqrt>, vectorLoop<sqrtSlope>},
    {"Tanh", tanh, bellSlope<2>},
}};

}  // namespace

const char* nameOf(Curve curve) { return kCurves[static_cast<size_t>(curve)].name; }
CurveLoop valueLoop(Curve curve) { return kCurves[static_cast<size_t>(curve)].value; }
CurveLoop slopeLoop(Curve curve) { return kCurves[static_cast<size_t>(curve)].slope; }

}  // namespace fgsm
