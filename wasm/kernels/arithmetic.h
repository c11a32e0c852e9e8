#pragma once

#include <cstddef>
#include <cstdint>

namespace fgsm {

/// Functions of two variables. The comparisons give 1 or 0.
enum class Arithmetic : uint8_t { Add, Sub, Mul, Div, Max, Min, Pow, Greater, Equal };

/// y[i] = f(a[i], b[i]). It may run in place.
using ArithmeticLoop = void (*)(size_t count, const float* a, const float* b, float* y);

/// ONNX's name for the function.
const char* nameOf(Arithmetic kind);
ArithmeticLoop loopOf(Arithmetic kind);

}  // namespace fgsm
