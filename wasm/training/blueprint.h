#pragma once

#include <cstdint>
#include <vector>

#include "image/pixels.h"
#include "training/trainable.h"

namespace fgsm {

/// A stack of 5×5 convolutions, each with a ReLU and a 2×2 max-pool, then dense layers with ReLUs between them.
struct Blueprint {
  ImageSize input;
  std::vector<int> filters;
  std::vector<int> hidden;
  int outputs = 0;
  uint64_t seed = 0;
};

Trainable build(const Blueprint& blueprint);

}  // namespace fgsm
