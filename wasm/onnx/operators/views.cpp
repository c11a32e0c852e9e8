#include "onnx/operators/views.h"

#include <algorithm>

#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

int blockSize(const Call& call) {
  constexpr int kLargest = 1 << 14;
  const int block = call.integer("blocksize", 0);
  expect(call.input(0).rank() == 4 && block > 0 && block <= kLargest, "images and a blocksize", call.input(0));
  return block;
}

}  // namespace

Tensor lowerIdentity(Call& call) { return call.input(0); }

Tensor lowerDropout(Call& call) {
  if (call.number("training_mode", 0, 2) != 0 && call.number("ratio", 0.5F, 1) != 0) {
    refuse("training mode (call model.eval() before exporting)");
  }
  return call.input(0);
}

Tensor lowerIf(Call& call) {
  expect(call.input(0).size() == 1, "a single condition", call.input(0));
  const size_t first = call.input(0).elements()[0] != 0 ? 1 : 1 + call.outputCount();
  for (size_t i = 1; i < call.outputCount(); ++i) call.further_outputs.push_back(call.input(first + i));
  return call.input(first);
}

Tensor lowerReshape(Call& call) {
  const Tensor& x = call.input(0);
  Shape dims = narrow(call.integers(1));
  const int batch = call.context.declared_batch;
  // The file was exported for a fixed batch, and this shape names it.
  if (batch > 1 && !x.isConstant() && x.rank() > 0 && x.dims()[0] == 1 && !dims.empty() && dims[0] == batch)
    dims[0] = 1;
  for (size_t axis = 0; axis < dims.size() && axis < x.dims().size(); ++axis) {
    if (dims[axis] == 0 && !call.flag("allowzero")) dims[axis] = x.dims()[axis];
  }
  if (const auto open = std::ranges::find(dims, -1); open != dims.end()) {
    *open = 1;
    const size_t known = sizeOf(dims);
    if (known > 0) *open = static_cast<int>(x.size() / known);
  }
  return x.reshaped(dims);
}

Tensor lowerFlatten(Call& call) {
  const Tensor& x = call.input(0);
  const int given = call.integer("axis", 1);
  const int axis = given == x.rank() ? given : checkedAxis(given, x.rank());
  return x.reshaped(
      {static_cast<int>(product(x.dims(), 0, axis)), static_cast<int>(product(x.dims(), axis, x.rank()))});
}

Tensor lowerSqueeze(Call& call) {
  const Tensor& x = call.input(0);
  const Axes axes = checkedAxes(call.list("axes", 1), x.rank());
  Shape dims;
  for (const int axis : firstAxes(x.rank())) {
    const int extent = x.dims()[axis];
    if (axes.empty() ? extent != 1 : std::ranges::find(axes, axis) == axes.end()) dims.push_back(extent);
  }
  return x.reshaped(dims);
}

Tensor lowerUnsqueeze(Call& call) {
  const Tensor& x = call.input(0);
  const Integers given = call.list("axes", 1);
  expect(given.size() <= kMaxRank, "at most 8 axes");
  const int rank = x.rank() + static_cast<int>(given.size());
  const Axes axes = checkedAxes(given, rank);
  Shape dims = x.dims();
  for (const int axis : firstAxes(rank)) {
    if (std::ranges::find(axes, axis) != axes.end()) dims.insert(dims.begin() + axis, 1);
  }
  return x.reshaped(dims);
}

Tensor lowerTranspose(Call& call) {
  const Tensor& x = call.input(0);
  Axes order = checkedAxes(call.list("perm"), x.rank());
  if (order.empty()) {
    for (int axis = x.rank(); axis-- > 0;) order.push_back(axis);
  }
  expect(order.size() == x.dims().size(), "a place for every axis in perm", x);
  return x.transposed(order);
}

Tensor lowerSpaceToDepth(Call& call) {
  const int block = blockSize(call);
  const Shape& dims = call.input(0).dims();
  const Tensor blocks = call.input(0).reshaped({dims[0], dims[1], dims[2] / block, block, dims[3] / block, block});
  return blocks.transposed({0, 3, 5, 1, 2, 4})
      .reshaped({dims[0], dims[1] * block * block, dims[2] / block, dims[3] / block});
}

Tensor lowerDepthToSpace(Call& call) {
  const int block = blockSize(call);
  const Tensor& x = call.input(0);
  const Shape& dims = x.dims();
  const int channels = dims[1] / (block * block);
  const Tensor blocks =
      call.text("mode", "DCR") == "DCR"
          ? x.reshaped({dims[0], block, block, channels, dims[2], dims[3]}).transposed({0, 3, 4, 1, 5, 2})
          : x.reshaped({dims[0], channels, block, block, dims[2], dims[3]}).transposed({0, 1, 4, 2, 5, 3});
  return blocks.reshaped({dims[0], channels, dims[2] * block, dims[3] * block});
}

}  // namespace fgsm::onnx
