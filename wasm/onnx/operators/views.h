#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

/// None of these moves an element.

Tensor lowerIdentity(Call& call);
Tensor lowerDropout(Call& call);
Tensor lowerIf(Call& call);
Tensor lowerReshape(Call& call);
Tensor lowerFlatten(Call& call);
Tensor lowerSqueeze(Call& call);
Tensor lowerUnsqueeze(Call& call);
Tensor lowerTranspose(Call& call);
Tensor lowerSpaceToDepth(Call& call);
Tensor lowerDepthToSpace(Call& call);

}  // namespace fgsm::onnx
