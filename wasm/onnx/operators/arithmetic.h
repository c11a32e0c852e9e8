#pragma once

#include "kernels/arithmetic.h"
#include "onnx/call.h"

namespace fgsm::onnx {

/// x · factor, at no cost if that is 1.
Value times(const Value& x, float factor);

/// The shape that broadcasting gives.
Shape broadcastDims(const Shape& a, const Shape& b);
/// Checks that the tensors broadcast, and chooses the layout in which to combine them: that of the largest activation.
Layout commonLayout(const Call& call, std::initializer_list<const Tensor*> operands);
/// With broadcasting, and exact on integers.
Tensor combine(const Call& call, Arithmetic kind, Tensor& a, Tensor& b);

/// The variant of these two is an `Arithmetic`.
Tensor lowerArithmetic(Call& call);
Tensor lowerVariadic(Call& call);

/// How a comparison differs from `Greater`.
inline constexpr int kSwapped = 1;
inline constexpr int kNegated = 2;
Tensor lowerComparison(Call& call);

Tensor lowerMean(Call& call);
Tensor lowerNeg(Call& call);
Tensor lowerAbs(Call& call);
Tensor lowerMod(Call& call);
Tensor lowerNot(Call& call);
Tensor lowerIsNan(Call& call);
Tensor lowerWhere(Call& call);

}  // namespace fgsm::onnx
