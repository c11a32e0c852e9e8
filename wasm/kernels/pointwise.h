#pragma once

#include <memory>
#include <span>

#include "kernels/arithmetic.h"
#include "kernels/curves.h"
#include "kernels/kernel.h"

namespace fgsm {

/// An operand seen as [outer, 1, inner] against an output of [outer, repeats, inner].
struct Broadcast {
  size_t repeats = 1;
  size_t inner = 1;
  /// The operand's elements, if they are constant.
  std::span<const float> constant;
};

std::unique_ptr<Kernel> makeCurve(size_t size, CurveLoop loop);
std::unique_ptr<Kernel> makeArithmetic(size_t size, ArithmeticLoop loop, const Broadcast& a, const Broadcast& b);
std::unique_ptr<Kernel> makeClamp(size_t size, Bounds bounds);
/// Writes one byte per element, which says whether it lies strictly between the bounds.
std::unique_ptr<Kernel> makeMask(size_t size, Bounds bounds);
/// The first operand where the second, a mask, holds, and zero elsewhere.
std::unique_ptr<Kernel> makeGate(size_t size);

}  // namespace fgsm
