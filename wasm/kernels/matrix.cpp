#include "kernels/matrix.h"

#include <algorithm>

#include "kernels/microkernels.h"
#include "kernels/simd.h"
#include "kernels/sparse_product.h"

namespace fgsm {

using simd::Floats;
using simd::kLanes;

void PackedMatrix::setBias(const float* bias) const {
  for (size_t column = 0; column < columns_; ++column) *biasAt(column) = bias != nullptr ? bias[column] : 0;
}

void PackedMatrix::set(size_t first_row, size_t rows, size_t first_column, size_t columns, const float* source,
                       ptrdiff_t row_stride, ptrdiff_t column_stride) const {
  for (size_t done = 0; done < columns;) {
    const size_t width = std::min(kTileColumns - (first_column + done) % kTileColumns, columns - done);
    const float* from = source + static_cast<ptrdiff_t>(done) * column_stride;
    float* to = at(first_row, first_column + done);
    if (row_stride == 1) {
      transposeMatrix(width, rows, {from, static_cast<size_t>(column_stride)}, {to, kTileColumns});
    } else if (column_stride == 1 && width == kTileColumns) {
      for (size_t row = 0; row < rows; ++row, from += row_stride, to += kTileColumns) {
        simd::store(to, simd::load(from));
        simd::store(to + kLanes, simd::load(from + kLanes));
      }
    } else {
      for (size_t row = 0; row < rows; ++row, from += row_stride, to += kTileColumns) {
        for (size_t column = 0; column < width; ++column) to[column] = from[column * column_stride];
      }
    }
    done += width;
  }
}

void PackedMatrix::multiply(size_t rows, Rows<const float> left, Rows<float> product, Bounds bounds) const {
  if (isWorthSkippingZeros(rows, left, *this)) return multiplySparse(rows, left, *this, product, bounds);
  // Floats of this matrix that stay in cache while every row passes over them.
  constexpr size_t kBlockSize = size_t{16} * 1024;
  const size_t block = roundUp(kBlockSize / (depth_ + 1) + 1, kTileColumns);
  const xnn_f32_minmax_params clamp{.scalar = {bounds.low, bounds.high}};
  const auto kernel = rows == 1 ? xnnpack::kMultiplyRow : xnnpack::kMultiplyTile;
  for (size_t column = 0; column < columns_; column += block) {
    for (size_t row = 0; row < rows; row += kTileRows) {
      kernel(std::min(kTileRows, rows - row), std::min(block, columns_ - column), depth_ * sizeof(float),
             left.data + row * left.stride, left.stride * sizeof(float), biasAt(column),
             product.data + row * product.stride + column, product.stride * sizeof(float), kTileColumns * sizeof(float),
             &clamp);
    }
  }
}

void transposeMatrix(size_t rows, size_t columns, Rows<const float> source, Rows<float> target) {
  const size_t whole_columns = columns / kLanes * kLanes;
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    for (size_t column = 0; column < whole_columns; column += kLanes) {
      const float* from = source.data + row * source.stride + column;
      const Floats a = simd::load(from);
      const Floats b = simd::load(from + source.stride);
      const Floats c = simd::load(from + 2 * source.stride);
      const Floats d = simd::load(from + 3 * source.stride);
      const Floats ab_low = __builtin_shufflevector(a, b, 0, 4, 1, 5);
      const Floats ab_high = __builtin_shufflevector(a, b, 2, 6, 3, 7);
      const Floats cd_low = __builtin_shufflevector(c, d, 0, 4, 1, 5);
      const Floats cd_high = __builtin_shufflevector(c, d, 2, 6, 3, 7);
      float* to = target.data + column * target.stride + row;
      simd::store(to, __builtin_shufflevector(ab_low, cd_low, 0, 1, 4, 5));
      simd::store(to + target.stride, __builtin_shufflevector(ab_low, cd_low, 2, 3, 6, 7));
      simd::store(to + 2 * target.stride, __builtin_shufflevector(ab_high, cd_high, 0, 1, 4, 5));
      simd::store(to + 3 * target.stride, __builtin_shufflevector(ab_high, cd_high, 2, 3, 6, 7));
    }
  }
  for (size_t i = 0; i < rows; ++i) {
    for (size_t column = i < row ? whole_columns : 0; column < columns; ++column) {
      target.data[column * target.stride + i] = source.data[i * source.stride + column];
    }
  }
}

}  // namespace fgsm
