#pragma once

#include <memory>
#include <vector>

#include "autodiff/op.h"

namespace fgsm {

/// A value of the graph with its kernel. Steps refer to each other by their position in the topological order.
struct Step {
  /// Null for an input, a constant and a view of another step.
  std::unique_ptr<Kernel> kernel;
  /// The sources of the inputs.
  std::vector<size_t> inputs;
  /// The step whose memory holds this value: this one, unless it is a view.
  size_t source = 0;
  size_t bytes = 0;
};

/// A step, followed by the pointwise steps that are its epilogue.
using Group = std::vector<size_t>;

struct Schedule {
  std::vector<Step> steps;
  /// The forward groups, then the backward ones. Whatever the reverse pass can compute without the cotangent, such as a
  /// ReLU's mask, runs in the forward pass, while its input is in cache.
  std::vector<Group> groups;
  size_t forward_groups = 0;
};

/// Prepares and fuses the kernels of `order`, a topological order that holds `results` and `cotangent`.
Schedule schedule(const Values& order, const Values& results, const Value& cotangent);

/// The forward groups, less the steps that `result` does not need.
std::vector<Group> groupsFor(const Schedule& schedule, size_t result);

}  // namespace fgsm
