#include "image/taps.h"

#include <algorithm>
#include <cmath>

namespace fgsm {
namespace {

double weightAt(double distance, Filter filter) {
  const double x = std::abs(distance);
  if (filter == Filter::Bilinear) return std::max(0.0, 1 - x);
  // Keys' cubic (1981) with a = -1/2.
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? -0.5 * (x - 1) * (x - 2) * (x - 2) : 0;
}

/// Pillow gives the weights for an 8-bit image 22 bits after the point, which decides how sums near a half round.
float stored(double weight, Depth depth) {
  return static_cast<float>(depth == Depth::Bytes ? std::nearbyint(weight * 0x1p22) * 0x1p-22 : weight);
}

}  // namespace

Taps::Taps(int source, double scaled, int kept, Filter filter, Depth depth) : runs_(kept) {
  const double step = source / scaled;
  // Widening the filter by the step is what removes aliasing.
  const double stretch = std::max(step, 1.0);
  const double reach = step == 1 ? 0.5 : stretch * (filter == Filter::Bicubic ? 2 : 1);
  // Halves round to even, as in torchvision's CenterCrop.
  const double margin = std::nearbyint((scaled - kept) / 2);
  weights_ = Buffer(static_cast<uint64_t>(2 * reach + 2) * kept);
  float* weights = weights_.data();
  for (int output = 0; output < kept; ++output) {
    const double centre = (margin + output + 0.5) * step;
    const int first = std::max(0, static_cast<int>(std::lround(centre - reach)));
    const int end = std::min(source, static_cast<int>(std::lround(centre + reach)));
    const auto weight = [&](int sample) { return weightAt((sample + 0.5 - centre) / stretch, filter); };
    double total = 0;
    for (int sample = first; sample < end; ++sample) total += weight(sample);
    runs_[output] = {first, end, weights};
    for (int sample = first; sample < end; ++sample) *weights++ = stored(weight(sample) / total, depth);
  }
}

Extents scaledExtents(ImageSize from, ImageSize to, double crop) {
  const Extents wanted{static_cast<double>(to.width), static_cast<double>(to.height)};
  if (crop == 0 || (from.width == to.width && from.height == to.height)) return wanted;
  const double width = std::floor(wanted.width / crop);
  const double height = std::floor(wanted.height / crop);
  if (width * from.height >= height * from.width) return {width, std::floor(width * from.height / from.width)};
  return {std::floor(height * from.width / from.height), height};
}

}  // namespace fgsm
