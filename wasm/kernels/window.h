#pragma once

#include <algorithm>

#include "tensor/shape.h"

namespace fgsm {

struct Interval {
  int begin;
  int end;
  int size() const { return end - begin; }
};

/// How a window slides along one axis.
struct Slide {
  int taps = 1;
  int stride = 1;
  int dilation = 1;
  /// Padding, in pixels.
  int before = 0;
  int after = 0;

  int reach() const { return (taps - 1) * dilation + 1; }
  /// The number of positions on an axis of `extent` pixels. Fails if there is none or an attribute is out of range.
  int positions(int extent) const;
  /// The pixel under `tap` at `position`. It lies outside the image in the padding.
  int pixel(int position, int tap) const { return position * stride + tap * dilation - before; }
  /// The taps that fall on the image at `position`.
  Interval tapsInside(int position, int extent) const {
    return within(pixel(position, 0), dilation, taps, {0, extent});
  }
  /// Those of `count` positions at which `tap` falls on `pixels`.
  Interval positionsOver(int tap, int count, Interval pixels) const {
    return within(pixel(0, tap), stride, count, pixels);
  }

  /// Those of `count` positions whose window may fall on `pixels`.
  Interval positionsTouching(int count, Interval pixels) const {
    return {positionsOver(taps - 1, count, pixels).begin, positionsOver(0, count, pixels).end};
  }

 private:
  /// The i below `count` for which first + i·step lies in `range`.
  static Interval within(int first, int step, int count, Interval range) {
    const auto reaching = [&](int bound) {
      return std::min(bound > first ? (bound - first - 1) / step + 1 : 0, count);
    };
    return {reaching(range.begin), reaching(range.end)};
  }
};

struct Window {
  Slide rows;
  Slide columns;

  int taps() const { return rows.taps * columns.taps; }
};

/// The extents of a batch of images, channels last.
struct Images {
  /// Fails unless `shape` has four axes.
  static Images of(const Shape& shape);

  size_t rowSize() const { return static_cast<size_t>(width) * channels; }
  size_t imageSize() const { return height * rowSize(); }
  size_t rows() const { return static_cast<size_t>(batch) * height; }
  size_t pixels() const { return rows() * width; }

  int batch;
  int height;
  int width;
  int channels;
};

/// A window sliding over `input`, with one `output` pixel for each position.
struct Sweep {
  Images input;
  Images output;
  Window window;
};

/// Cuts the rows [begin, end) of a batch at the borders between images, and calls `visit(image, rows)` for each band.
template <class Visit>
void forEachBand(size_t begin, size_t end, int height, const Visit& visit) {
  while (begin < end) {
    const int first = static_cast<int>(begin % height);
    const Interval rows{first, std::min(height, first + static_cast<int>(end - begin))};
    visit(begin / height, rows);
    begin += rows.size();
  }
}

}  // namespace fgsm
