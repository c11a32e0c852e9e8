#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

Tensor lowerGemm(Call& call);
Tensor lowerMatMul(Call& call);

}  // namespace fgsm::onnx
