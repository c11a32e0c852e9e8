#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

/// Fails if the nodes that slot `output` needs form a cycle or use unsupported operators, which it lists.
void checkNodes(const Graph& graph, int output);

/// The tensor in slot `output`, given that in slot `input`. Needs `checkNodes` first.
Tensor lower(Context& context, int input, const Tensor& image, int output);

}  // namespace fgsm::onnx
