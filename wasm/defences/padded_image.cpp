#include "defences/padded_image.h"

#include <algorithm>

#include "kernels/simd.h"

namespace fgsm {

PaddedImage::PaddedImage(ImageSize size, int margin)
    : size_(size),
      margin_(margin),
      stride_(static_cast<size_t>(size.width + 2 * margin) * size.channels),
      values_(uint64_t{stride_} * (size.height + 2 * margin)) {}

void PaddedImage::extend(const float* image) {
  const size_t row_size = size_.rowSize();
  const int channels = size_.channels;
  for (int y = -margin_; y < size_.height + margin_; ++y) {
    float* row = at(y);
    simd::copy(row_size, row, image + std::clamp(y, 0, size_.height - 1) * row_size);
    for (int i = 0; i < margin_ * channels; ++i) {
      row[-1 - i] = row[channels - 1 - i];
      row[row_size + i] = row[row_size + i - channels];
    }
  }
}

void PaddedImage::fold(float* image) {
  const size_t row_size = size_.rowSize();
  const int channels = size_.channels;
  std::fill_n(image, size_.size(), 0);
  for (int y = -margin_; y < size_.height + margin_; ++y) {
    float* row = at(y);
    for (int i = margin_ * channels - 1; i >= 0; --i) {
      row[channels - 1 - i] += row[-1 - i];
      row[row_size + i - channels] += row[row_size + i];
    }
    simd::accumulate(row_size, image + std::clamp(y, 0, size_.height - 1) * row_size, row);
  }
}

void PaddedImage::clear() { std::ranges::fill(values_, 0); }

}  // namespace fgsm
