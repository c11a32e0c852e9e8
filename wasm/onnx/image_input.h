#pragma once

#include "onnx/graph.h"
#include "onnx/import.h"
#include "onnx/tensor.h"

namespace fgsm::onnx {

struct ImageInput {
  /// [1, height, width, channels] in [0, 1].
  Value pixels;
  /// The normalised pixels in the shape that the file's graph takes.
  Tensor tensor;
  int declared_batch;
};

/// The one input of the graph.
Port imagePort(const Graph& graph);

/// Works out from the input's shape how an image is laid out in it.
ImageInput imageInput(const Graph& graph, const Port& input, const ImportOptions& options);

}  // namespace fgsm::onnx
