#include "image/channels.h"

#include "image/levels.h"

namespace fgsm {
namespace {

using simd::Floats;
using simd::kLanes;
using simd::splat;

Floats loadPixel(const uint8_t* from, Depth /*depth*/) { return loadLevels(from); }
Floats loadPixel(const float* from, Depth depth) {
  return depth == Depth::Bytes ? nearestLevels(simd::load(from) * splat(kTopLevel)) : simd::load(from);
}

template <class Sample>
void widenSamples(const Sample* row, int channels, bool grey, Depth depth, std::span<float> wide) {
  const float white = whiteAt(depth);
  const auto each = [&](const auto& convert) {
    const Sample* from = row;
    float* const end = wide.data() + wide.size();
    for (float* to = wide.data(); to < end; to += kLanes, from += channels) {
      simd::store(to, convert(loadPixel(from, depth)));
    }
  };
  if (channels == 1) return each([](Floats pixel) { return splat(pixel[0]); });
  if (channels == 3) {
    each([](Floats pixel) { return pixel; });
  } else {
    each([&](Floats pixel) {
      if (pixel[3] == white) return pixel;
      return settle(splat(white) + (pixel - splat(white)) * splat(pixel[3] / white), depth);
    });
  }
  if (!grey) return;
  for (size_t i = 0; i < wide.size(); i += kLanes) {
    // ITU-R 601 luma with Pillow's 16-bit weights. It is measured from green, so that a grey pixel keeps its value.
    const float green = wide[i + 1];
    const float luma = green + (wide[i] - green) * (19595.F / 65536) + (wide[i + 2] - green) * (7471.F / 65536);
    simd::store(&wide[i], settle(splat(luma), depth));
  }
}

}  // namespace

void widen(const uint8_t* row, int channels, bool grey, Depth /*depth*/, std::span<float> wide) {
  widenSamples(row, channels, grey, Depth::Bytes, wide);
}

void widen(const float* row, int channels, bool grey, Depth depth, std::span<float> wide) {
  widenSamples(row, channels, grey, depth, wide);
}

void narrow(std::span<const float> wide, int channels, Depth depth, float* pixels) {
  const Floats white = splat(whiteAt(depth));
  for (size_t i = 0; i < wide.size(); i += kLanes, pixels += channels) {
    const Floats value = simd::clamp(settle(simd::load(&wide[i]), depth), splat(0), white);
    simd::storeFirst(pixels, value / white, channels);
  }
}

}  // namespace fgsm
