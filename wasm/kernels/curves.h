#pragma once

#include <cstddef>
#include <cstdint>

namespace fgsm {

/// Functions of one variable. `Silu` is x·sigmoid(x).
enum class Curve : uint8_t { Abs, Erf, Exp, HardSwish, Log, Sigmoid, Silu, Softplus, Sqrt, Tanh };

/// y[i] = f(x[i]). It may run in place.
using CurveLoop = void (*)(size_t count, const float* x, float* y);

/// ONNX's name for the curve, which for `Silu` is "Swish".
const char* nameOf(Curve curve);
CurveLoop valueLoop(Curve curve);
CurveLoop slopeLoop(Curve curve);

}  // namespace fgsm
