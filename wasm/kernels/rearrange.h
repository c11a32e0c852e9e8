#pragma once

#include <memory>
#include <vector>

#include "kernels/kernel.h"

namespace fgsm {

/// A block of elements to copy from an operand to the output. Offsets and strides are in floats.
struct Piece {
  struct Axis {
    int extent;
    int source_stride;
    int target_stride;
  };

  std::vector<Axis> axes;
  int source_offset = 0;
  int target_offset = 0;
};

/// Copies piece i from operand i into an output of `size` floats, and zeros what they leave. The first axis of every
/// piece must step through the whole output in the same equal rows.
std::unique_ptr<Kernel> makeRearrange(size_t size, std::vector<Piece> pieces);

}  // namespace fgsm
