#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

/// These are computed at load. Only a cast to floats may also take the image.

Tensor lowerConstant(Call& call);
Tensor lowerConstantOfShape(Call& call);
Tensor lowerShape(Call& call);
Tensor lowerSize(Call& call);
Tensor lowerRange(Call& call);
/// Also CastLike.
Tensor lowerCast(Call& call);
inline constexpr int kUpwards = 1;
Tensor lowerRounding(Call& call);
Tensor lowerDequantizeLinear(Call& call);

}  // namespace fgsm::onnx
