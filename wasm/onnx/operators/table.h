#pragma once

#include <string_view>

#include "onnx/call.h"

namespace fgsm::onnx {

struct Operator {
  const char* name;
  /// Builds the node from the engine's operators, which bring their own gradients, and returns its first output.
  Tensor (*lower)(Call& call);
  int variant = 0;
};

/// Null if ONNX's operator of that name is not supported.
const Operator* findOperator(std::string_view name);

}  // namespace fgsm::onnx
