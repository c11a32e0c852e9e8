#pragma once

#include <cstddef>

#include "kernels/kernel.h"
#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

/// Rows of floats, `stride` apart.
template <class Float>
struct Rows {
  Float* data;
  size_t stride;
};

/// A matrix with a bias for each column, laid out for XNNPACK's matrix multiply in memory that it does not own: panels
/// of eight columns, each holding its biases and then its rows.
class PackedMatrix {
 public:
  static constexpr size_t kTileRows = 4;
  static constexpr size_t kTileColumns = 8;

  static uint64_t sizeFor(size_t depth, size_t columns) { return uint64_t{depth + 1} * roundUp(columns, kTileColumns); }

  PackedMatrix(float* data, size_t depth, size_t columns) : data_(data), depth_(depth), columns_(columns) {}

  size_t depth() const { return depth_; }
  size_t columns() const { return columns_; }
  size_t panelSize() const { return (depth_ + 1) * kTileColumns; }
  float* biasAt(size_t column) const { return data_ + column / kTileColumns * panelSize() + column % kTileColumns; }
  float* at(size_t row, size_t column) const { return biasAt(column) + (row + 1) * kTileColumns; }

  /// Null stands for zeros.
  void setBias(const float* bias) const;
  /// Copies a block of `rows` by `columns` elements to the given place.
  void set(size_t first_row, size_t rows, size_t first_column, size_t columns, const float* source,
           ptrdiff_t row_stride, ptrdiff_t column_stride) const;
  /// The columns in [begin, end); `begin` is a multiple of eight.
  PackedMatrix slice(size_t begin, size_t end) const { return {biasAt(begin), depth_, end - begin}; }

  /// product = clamp(left · this + bias), for `rows` rows.
  void multiply(size_t rows, Rows<const float> left, Rows<float> product, Bounds bounds = {}) const;

 private:
  float* data_;
  size_t depth_;
  size_t columns_;
};

/// Matrices of one shape, zero at first, with their memory.
class PackedMatrices {
 public:
  PackedMatrices(size_t count, size_t depth, size_t columns)
      : depth_(depth), columns_(columns), data_(count * PackedMatrix::sizeFor(depth, columns)) {}

  PackedMatrix operator[](size_t index) {
    return {&data_[index * PackedMatrix::sizeFor(depth_, columns_)], depth_, columns_};
  }

 private:
  size_t depth_;
  size_t columns_;
  Buffer data_;
};

/// target[j][i] = source[i][j] for a source of `rows` by `columns`.
void transposeMatrix(size_t rows, size_t columns, Rows<const float> source, Rows<float> target);

}  // namespace fgsm
