#pragma once

#include <cstdint>
#include <vector>

#include "onnx/tensor.h"

namespace fgsm::onnx {

using Integers = std::vector<int64_t>;

/// Gives every int64 an exact float code, so that the engine's operators can slice, join and reorder integers too.
/// A small integer is its own code; a large one gets a place in a table.
class IntegerCodes {
 public:
  float encode(int64_t integer);
  int64_t decode(float code) const;

  Tensor tensor(const Integers& integers, const Shape& dims);
  /// In row-major order. The tensor must be a constant, and not real.
  Integers integers(Tensor& tensor) const;

 private:
  /// Floats count exactly up to twice this.
  static constexpr int64_t kFirstLarge = 1 << 23;
  Integers large_;
};

/// For an extent or an attribute. Fails if `integer` is so far from 0 that no tensor can be that long.
int narrow(int64_t integer);
Shape narrow(const Integers& integers);

}  // namespace fgsm::onnx
