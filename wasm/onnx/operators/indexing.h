#pragma once

#include "onnx/call.h"
#include "ops/slice.h"

namespace fgsm::onnx {

Shape withExtent(Shape dims, int axis, int64_t extent);
/// Call before making a tensor of `dims` from `x`.
void reserve(const Call& call, const Tensor& x, const Shape& dims);

/// The section's axis is one of ONNX's, and it may be empty.
Tensor sliced(Tensor& x, Section section);
/// The slices at `indices` along `axis`, which must lie on it.
Tensor gathered(const Call& call, Tensor& x, int axis, const std::vector<int>& indices);
/// x repeated to fill `dims`, to which it must broadcast.
Tensor expanded(const Call& call, const Tensor& x, const Shape& dims);

Tensor lowerConcat(Call& call);
Tensor lowerSplit(Call& call);
Tensor lowerSplitToSequence(Call& call);
Tensor lowerSequenceAt(Call& call);
Tensor lowerSlice(Call& call);
Tensor lowerGather(Call& call);
Tensor lowerGatherNd(Call& call);
Tensor lowerExpand(Call& call);
Tensor lowerTile(Call& call);

}  // namespace fgsm::onnx
