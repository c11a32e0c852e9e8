#pragma once

#include <cstdint>
#include <vector>

#include "autodiff/schedule.h"

namespace fgsm {

/// Where each step writes in one block of memory, in floats.
struct MemoryPlan {
  std::vector<uint64_t> offsets;
  uint64_t size = 0;
};

/// Pointwise steps run in place where they can, and memory is reused once its last reader has run. The `results` are
/// never overwritten, nor is what the backward groups, from `forward_groups` on, read of the forward ones.
MemoryPlan planMemory(const std::vector<Step>& steps, const std::vector<Group>& groups, size_t forward_groups,
                      const std::vector<size_t>& results);

}  // namespace fgsm
