#pragma once

#include "kernels/matrix.h"

namespace fgsm {

/// Whether enough of `left` is zero for `multiplySparse` to beat XNNPACK's dense kernel. It looks at a few rows.
bool isWorthSkippingZeros(size_t rows, Rows<const float> left, const PackedMatrix& right);

/// `PackedMatrix::multiply` without the products whose left factor is zero, as about half are behind a ReLU and most
/// are behind a max-pool's gradient. The others are added in the dense kernel's order, so the results are the same.
/// XNNPACK's sparse kernel does not fit: it needs another layout of the weights, and rounds differently.
void multiplySparse(size_t rows, Rows<const float> left, const PackedMatrix& right, Rows<float> product, Bounds bounds);

}  // namespace fgsm
