#pragma once

#include <cstddef>
#include <memory>

#include "kernels/kernel.h"
#include "kernels/window.h"

namespace fgsm {

struct ConvShape : Sweep {
  int groups;

  size_t groupInputs() const { return input.channels / groups; }
  size_t groupOutputs() const { return output.channels / groups; }
  size_t patchSize() const { return window.taps() * groupInputs(); }
};

/// A view of a convolution's weights, by the stride along each axis, so that flipping them copies nothing.
struct Filter {
  /// For weights laid out as [outputs, rows, columns, inputs of a group].
  static Filter of(const float* weights, const ConvShape& shape);

  const float* at(size_t group, int row, int column) const {
    return data + static_cast<ptrdiff_t>(group) * group_stride + row * row_stride + column * column_stride;
  }

  const float* data;
  ptrdiff_t group_stride;
  ptrdiff_t output_stride;
  ptrdiff_t row_stride;
  ptrdiff_t column_stride;
  ptrdiff_t input_stride;
};

/// A convolution or its transpose, with its own packed copy of the weights. The first operand is the only one it reads.
class Convolution : public Kernel {
 public:
  /// `bias` may be null.
  virtual void pack(const Filter& filter, const float* bias) = 0;
};

/// The fastest method for the shape. With `keeps_ties`, equal patches give equal results and zeros give zeros.
std::unique_ptr<Convolution> makeConvolution(const ConvShape& shape, Bounds bounds, bool keeps_ties);
/// Maps a gradient of the output to that of the input.
std::unique_ptr<Convolution> makeTransposedConvolution(const ConvShape& shape, bool keeps_ties);
/// Maps the input and a gradient of the output to that of the weights.
std::unique_ptr<Kernel> makeWeightGradient(const ConvShape& shape);

}  // namespace fgsm
