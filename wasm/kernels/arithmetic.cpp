#include "kernels/arithmetic.h"

#include <array>
#include <cmath>

#include "kernels/simd.h"

namespace fgsm {

namespace {

using simd::Floats;

template <auto Function>
void loop(size_t count, const float* a, const float* b, float* y) {
  simd::map(count, y, Function, a, b);
}

void power(size_t count, const float* a, const float* b, float* y) {
  for (size_t i = 0; i < count; ++i) y[i] = std::pow(a[i], b[i]);
}

struct ArithmeticEntry {
  const char* name;
  ArithmeticLoop loop;
};

/// In the order of `Arithmetic`.
constexpr std::array<ArithmeticEntry, 9> kFunctions = {{
    {"Add", loop<[](Floats a, Floats b) { return a + b; }>},
    {"Sub", loop<[](Floats a, Floats b) { return a - b; }>},
    {"Mul", loop<[](Floats a, Floats b) { return a * b; }>},
    {"Div", loop<[](Floats a, Floats b) { return a / b; }>},
    {"Max", loop<simd::max>},
    {"Min", loop<simd::min>},
    {"Pow", power},
    {"Greater", loop<[](Floats a, Floats b) { return simd::keep(simd::splat(1), a > b); }>},
    {"Equal", loop<[](Floats a, Floats b) { return simd::keep(simd::splat(1), a == b); }>},
}};

}  // namespace

const char* nameOf(Arithmetic kind) { return kFunctions[static_cast<size_t>(kind)].name; }
ArithmeticLoop loopOf(Arithmetic kind) { return kFunctions[static_cast<size_t>(kind)].loop; }

}  // namespace fgsm
