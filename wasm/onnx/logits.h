#pragma once

#include "onnx/graph.h"
#include "onnx/tensor.h"

namespace fgsm::onnx {

/// The slot of the output that holds the class scores.
int scoresOutput(const Graph& graph);

/// [1, classes]: the scores before any final softmax, log-softmax or sigmoid, also one spelled out in small operators.
Value logitsOf(const Tensor& scores);

}  // namespace fgsm::onnx
