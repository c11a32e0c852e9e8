#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

Tensor lowerConv(Call& call);
Tensor lowerMaxPool(Call& call);
Tensor lowerAveragePool(Call& call);
Tensor lowerLrn(Call& call);

}  // namespace fgsm::onnx
