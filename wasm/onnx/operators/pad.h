#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

Tensor lowerPad(Call& call);

}  // namespace fgsm::onnx
