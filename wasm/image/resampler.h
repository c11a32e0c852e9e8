#pragma once

#include <span>

#include "image/pixels.h"
#include "image/taps.h"
#include "tensor/buffer.h"

namespace fgsm {

/// Converts channels, scales and crops one source row at a time, so that a photo is never held whole.
/// At `Depth::Bytes` it rounds to levels after each pass, as Pillow does.
class Resampler {
 public:
  Resampler(ImageSize from, ImageSize to, ResizeRule rule, Depth depth);

  /// The source rows that the crop keeps: give each of them to `addRow`, from the top, and then call `finish`.
  int firstRow() const { return down_.first(); }
  int endRow() const { return down_.end(); }
  /// A row holds levels or pixels. Up to 16 bytes past the row are read.
  void addRow(int y, const uint8_t* row);
  void addRow(int y, const float* row);
  /// Writes the result's pixels.
  void finish(float* pixels) const;

  /// The transpose of the last resize, which had as many channels on both sides. Rounding counts as the identity.
  /// It leaves `gradient` alone outside the crop.
  void transpose(const float* cotangent, std::span<float> gradient);

 private:
  Resampler(ImageSize from, Extents scaled, ImageSize to, Filter filter, Depth depth);
  void addWideRow(int y);
  /// Calls `visit(offset in sums_, weight)` for each output row that source row `y` contributes to.
  template <class Visit>
  void forOutputRows(int y, const Visit& visit);

  ImageSize from_;
  ImageSize to_;
  Depth depth_;
  Taps across_;
  Taps down_;
  // Each of these holds one vector per pixel.
  Buffer wide_row_;
  Buffer narrow_row_;
  Buffer sums_;
  Buffer slopes_;
};

}  // namespace fgsm
