#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

/// Also Upsample, its old name. One fixed matrix for each axis that changes.
Tensor lowerResize(Call& call);

}  // namespace fgsm::onnx
