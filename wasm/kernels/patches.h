#pragma once

#include <vector>

#include "kernels/convolution.h"
#include "kernels/matrix.h"

namespace fgsm {

/// Lays the input under each position of a window out as a row (im2col), a few rows at a time.
class Patches {
 public:
  explicit Patches(const ConvShape& shape);

  /// The floats of scratch memory that `gather` needs for this many pixels.
  uint64_t scratchFor(size_t pixels) const { return in_place_ ? 0 : uint64_t{pixels} * shape_.patchSize(); }

  /// One group's patches for the output pixels in [begin, end).
  Rows<const float> gather(const float* input, size_t group, size_t begin, size_t end, float* scratch) const;

 private:
  void gatherInside(const float* corner, size_t count, float* patch) const;
  void gatherAtBorder(const float* image, int y, int x, float* patch) const;

  ConvShape shape_;
  /// A 1×1 window at stride 1 has the input's pixels for patches.
  bool in_place_;
  /// A row of taps is copied as `runs_` runs of `run_size_` floats.
  size_t runs_;
  size_t run_size_;
  /// The positions at which no tap falls on padding.
  Interval inside_rows_;
  Interval inside_columns_;
  /// Of each run of a patch, from its corner.
  std::vector<size_t> run_offsets_;
  /// The taps that fall on the image, for each column of the output.
  std::vector<Interval> column_taps_;
};

}  // namespace fgsm
