#include "bindings/image.h"

#include <algorithm>

#include "image/channels.h"
#include "image/resampler.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using emscripten::val;

/// Samples copied at a time: enough to hide the call, and few enough to stay in cache.
constexpr size_t kStrip = 1 << 16;

/// Calls `visit(y, row)` for the rows in [first, end), with levels or checked pixels.
template <class Visit>
void forRows(const PixelArray& data, ImageSize size, int first, int end, const Visit& visit) {
  const size_t row_size = size.rowSize();
  const int rows = std::min(end - first, static_cast<int>(kStrip / row_size) + 1);
  const bool floats = depthOf(data) == Depth::Floats;
  Buffer pixels(floats ? rows * row_size : 0);
  Bytes levels(floats ? 0 : rows * row_size);
  for (int top = first; top < end; top += rows) {
    const int bottom = std::min(top + rows, end);
    if (floats) {
      copyFrom(data, top * row_size, bottom * row_size, pixels.data());
      checkPixels({pixels.data(), (bottom - top) * row_size});
      for (int y = top; y < bottom; ++y) visit(y, &pixels[(y - top) * row_size]);
    } else {
      copyFrom(data, top * row_size, bottom * row_size, levels.span().data());
      for (int y = top; y < bottom; ++y) visit(y, &levels.span()[(y - top) * row_size]);
    }
  }
}

PixelArray convertChannels(const PixelArray& data, ImageSize from, ImageSize to) {
  const Depth depth = depthOf(data);
  const PixelArray result(val::global(depth == Depth::Bytes ? "Uint8ClampedArray" : "Float32Array").new_(to.size()));
  Buffer wide(uint64_t{simd::kLanes} * to.width);
  Buffer pixels(to.rowSize());
  Bytes levels(to.rowSize());
  forRows(data, from, 0, from.height, [&](int y, const auto* row) {
    widen(row, from.channels, to.channels == 1, depth, wide);
    narrow(wide, to.channels, depth, pixels.data());
    if (depth == Depth::Floats) return copyTo(result, y * to.rowSize(), std::span<float>(pixels));
    toLevels(pixels, levels.span().data());
    copyTo(result, y * to.rowSize(), levels.span());
  });
  return result;
}

}  // namespace

PixelArray fitImage(const PixelArray& data, ImageSize from, ImageSize to, ResizeRule rule) {
  if (from.width == to.width && from.height == to.height) return convertChannels(data, from, to);
  const Depth depth = depthOf(data);
  Resampler resampler(from, to, rule, depth);
  forRows(data, from, resampler.firstRow(), resampler.endRow(),
          [&](int y, const auto* row) { resampler.addRow(y, row); });
  Buffer pixels(to.size());
  resampler.finish(pixels.data());
  return toPixelArray(pixels, depth);
}

}  // namespace fgsm
