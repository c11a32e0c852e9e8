#include "image/resampler.h"

#include <algorithm>
#include <utility>

#include "image/channels.h"
#include "image/levels.h"

namespace fgsm {
namespace {

using simd::Floats;
using simd::kLanes;
using simd::splat;

/// The weighted sum of `count` pixels, in four chains so that no multiply-add waits for the last.
Floats weigh(const float* pixels, const float* weights, int count) {
  Floats a{};
  Floats b{};
  Floats c{};
  Floats d{};
  for (; count >= 4; count -= 4, weights += 4, pixels += 4 * kLanes) {
    a = simd::multiplyAdd(simd::load(pixels), splat(weights[0]), a);
    b = simd::multiplyAdd(simd::load(pixels + kLanes), splat(weights[1]), b);
    c = simd::multiplyAdd(simd::load(pixels + 2 * kLanes), splat(weights[2]), c);
    d = simd::multiplyAdd(simd::load(pixels + 3 * kLanes), splat(weights[3]), d);
  }
#pragma clang loop unroll(disable)
  for (; count > 0; --count, pixels += kLanes) a = simd::multiplyAdd(simd::load(pixels), splat(*weights++), a);
  return (a + b) + (c + d);
}

void addScaled(size_t count, float* sums, const float* values, float weight) {
  const auto add = [weight](Floats sum, Floats value) { return simd::multiplyAdd(value, splat(weight), sum); };
  simd::map(count, sums, add, sums, values);
}

}  // namespace

Resampler::Resampler(ImageSize from, ImageSize to, ResizeRule rule, Depth depth)
    : Resampler(from, scaledExtents(from, to, rule.crop), to, rule.filter, depth) {}

Resampler::Resampler(ImageSize from, Extents scaled, ImageSize to, Filter filter, Depth depth)
    : from_(from),
      to_(to),
      depth_(depth),
      across_(from.width, scaled.width, to.width, filter, depth),
      down_(from.height, scaled.height, to.height, filter, depth),
      wide_row_(uint64_t{kLanes} * (across_.end() - across_.first())),
      narrow_row_(uint64_t{kLanes} * to.width),
      sums_(uint64_t{narrow_row_.size()} * to.height) {}

template <class Visit>
void Resampler::forOutputRows(int y, const Visit& visit) {
  const auto& runs = down_.runs();
  auto run = std::ranges::upper_bound(runs, y, {}, &Taps::Run::end);
  for (; run != runs.end() && run->first <= y; ++run) {
    visit((run - runs.begin()) * narrow_row_.size(), run->weights[y - run->first]);
  }
}

void Resampler::addRow(int y, const uint8_t* row) {
  widen(row + across_.first() * from_.channels, from_.channels, to_.channels == 1, depth_, wide_row_);
  addWideRow(y);
}

void Resampler::addRow(int y, const float* row) {
  widen(row + across_.first() * from_.channels, from_.channels, to_.channels == 1, depth_, wide_row_);
  addWideRow(y);
}

void Resampler::addWideRow(int y) {
  if (y == firstRow()) simd::fill(sums_.size(), sums_.data(), 0);
  float* pixel = narrow_row_.data();
  for (const auto& [first, end, weights] : across_.runs()) {
    simd::store(pixel, settle(weigh(&wide_row_[(first - across_.first()) * kLanes], weights, end - first), depth_));
    pixel += kLanes;
  }
  forOutputRows(
      y, [&](size_t row, float weight) { addScaled(narrow_row_.size(), &sums_[row], narrow_row_.data(), weight); });
}

void Resampler::finish(float* pixels) const { narrow(sums_, to_.channels, depth_, pixels); }

void Resampler::transpose(const float* cotangent, std::span<float> gradient) {
  const int channels = to_.channels;
  const Floats half = splat(whiteAt(depth_) / 2);
  if (slopes_.size() == 0) slopes_ = Buffer(sums_.size());
  for (size_t i = 0; i < sums_.size(); i += kLanes, cotangent += channels) {
    Floats slope{};
    for (int channel = 0; channel < channels; ++channel) slope[channel] = cotangent[channel];
    // A bicubic filter overshoots at sharp edges, where the result was clamped.
    const simd::Mask free = simd::abs(simd::load(&sums_[i]) - half) <= half * splat(1 + 2 * kRoundingError);
    simd::store(&slopes_[i], simd::keep(slope, free));
  }
  for (int y = firstRow(); y < endRow(); ++y) {
    simd::fill(narrow_row_.size(), narrow_row_.data(), 0);
    forOutputRows(
        y, [&](size_t row, float weight) { addScaled(narrow_row_.size(), narrow_row_.data(), &slopes_[row], weight); });
    simd::fill(wide_row_.size(), wide_row_.data(), 0);
    const float* pixel = narrow_row_.data();
    for (const auto& [first, end, weights] : across_.runs()) {
      const Floats slope = simd::load(std::exchange(pixel, pixel + kLanes));
      float* wide = &wide_row_[(first - across_.first()) * kLanes];
      for (int tap = 0; tap < end - first; ++tap, wide += kLanes) {
        simd::store(wide, simd::multiplyAdd(slope, splat(weights[tap]), simd::load(wide)));
      }
    }
    float* row = &gradient[y * from_.rowSize() + across_.first() * channels];
    for (size_t i = 0; i < wide_row_.size(); i += kLanes, row += channels) {
      simd::storeFirst(row, simd::load(&wide_row_[i]), channels);
    }
  }
}

}  // namespace fgsm
