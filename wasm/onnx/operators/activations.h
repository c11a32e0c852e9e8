#pragma once

#include "onnx/call.h"

namespace fgsm::onnx {

/// Functions of one variable that are composed of the engine's operators.
enum class Activation : uint8_t {
  Relu,
  Clip,
  LeakyRelu,
  Elu,
  Selu,
  Celu,
  Gelu,
  HardSigmoid,
  Mish,
  Softsign,
  Swish,
  Reciprocal,
  Erfc
};

Tensor lowerActivation(Call& call);
/// The variant is a `Curve`.
Tensor lowerCurve(Call& call);
Tensor lowerPRelu(Call& call);

}  // namespace fgsm::onnx
