#pragma once

#include "image/pixels.h"
#include "tensor/buffer.h"

namespace fgsm {

/// An image with a margin on every side, so that a window needs no test at the edges.
class PaddedImage {
 public:
  PaddedImage(ImageSize size, int margin);

  /// The value at column x of row y, where both may lie in the margin.
  float* at(int y, int x = 0) { return &values_[(y + margin_) * stride_ + (x + margin_) * size_.channels]; }
  /// Copies an image in, and repeats its edge pixels across the margin.
  void extend(const float* image);
  /// The transpose of `extend`: adds the margin onto the edge pixels and writes the image out.
  void fold(float* image);
  void clear();

 private:
  ImageSize size_;
  int margin_;
  size_t stride_;
  Buffer values_;
};

}  // namespace fgsm
