#pragma once

#include "kernels/convolution.h"

namespace fgsm {

/// The methods that convolution.cpp chooses among.

/// Any convolution, as a matrix of patches times the weights.
std::unique_ptr<Convolution> makePatchConvolution(const ConvShape& shape, Bounds bounds);
/// Any transposed convolution, as a matrix product whose rows are added onto the image.
std::unique_ptr<Convolution> makeScatterConvolution(const ConvShape& shape);
/// One group at stride 1 with four outputs or more: 3×3 taps in output tiles of 2×2 or 4×4, or 5×5 taps in 2×2 tiles.
std::unique_ptr<Convolution> makeWinogradConvolution(const ConvShape& shape, Bounds bounds, int tile);
/// One input and one output per group.
std::unique_ptr<Convolution> makeDepthwiseConvolution(const ConvShape& shape, Bounds bounds, bool transposed);

}  // namespace fgsm
