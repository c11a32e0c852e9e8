#include "training/batching.h"

#include <algorithm>

#include "ops/binary.h"
#include "ops/concat.h"
#include "ops/conv.h"
#include "ops/slice.h"
#include "ops/sum.h"
#include "ops/transpose.h"

namespace fgsm {
namespace {

/// About a millisecond of forward pass.
constexpr uint64_t kMultiplicationsPerPart = 30'000'000;
/// 16 MB of activations.
constexpr uint64_t kElementsPerPart = 4'000'000;

bool keepsImagesApart(const Value& value) {
  const Values& inputs = value.inputs();
  if (const auto* op = value.as<Transpose>()) return op->order[0] == 0;
  if (const auto* op = value.as<Slice>()) return op->section.axis != 0;
  if (const auto* op = value.as<Embed>()) return op->section.axis != 0;
  if (const auto* op = value.as<Sum>()) return op->first != 0;
  if (const auto* op = value.as<Repeat>()) return op->first != 0;
  if (const auto* op = value.as<Concat>()) return op->axis != 0 && std::ranges::none_of(inputs, &Value::isConstant);
  if (value.as<Conv>() != nullptr) return inputs[1].isConstant() && inputs[2].isConstant();
  if (value.as<Binary>() != nullptr) {
    return std::ranges::all_of(
        inputs, [&](const Value& input) { return input.shape()[0] == (input.isConstant() ? 1 : value.shape()[0]); });
  }
  return true;
}

}  // namespace

bool followsBatch(const Value& output) { return std::ranges::all_of(topologicalOrder({output}), keepsImagesApart); }

int largestPart(const Value& output) {
  if (!followsBatch(output)) return 1;
  uint64_t multiplications = 1;
  uint64_t elements = 1;
  for (const Value& value : topologicalOrder({output})) {
    if (!value.isConstant()) elements += value.size();
    if (value.as<Conv>() == nullptr) continue;
    const Value& weights = value.inputs()[1];
    multiplications += uint64_t{value.size()} * (weights.size() / weights.shape()[0]);
  }
  const uint64_t most = std::min(kMultiplicationsPerPart / multiplications, kElementsPerPart / elements);
  return std::max(static_cast<int>(most), 1);
}

}  // namespace fgsm
