#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

enum class Reducer : uint8_t { Sum, Mean, Max, Min, SumSquare, L2, Product };

Tensor reduce(const Call& call, Reducer reducer, Tensor& x, const Axes& axes, bool keep_axes);

/// The variant of these two is a `Reducer`.
Tensor lowerReduce(Call& call);
Tensor lowerGlobalPool(Call& call);

inline constexpr int kLogarithmic = 1;
Tensor lowerSoftmax(Call& call);

Tensor lowerBatchNormalization(Call& call);
Tensor lowerLayerNormalization(Call& call);
/// Also InstanceNormalization, which has a group for each channel.
Tensor lowerGroupNormalization(Call& call);

}  // namespace fgsm::onnx
