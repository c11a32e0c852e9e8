#include "onnx/operators/indexing.h"

#include <algorithm>

#include "onnx/operators/arithmetic.h"
#include "ops/concat.h"
#include "ops/sum.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

int checkedIndex(int64_t index, const Tensor& x, int axis) {
  const int extent = x.dims()[axis];
  expect(index >= -extent && index < extent, "indices that lie on the axis", x);
  return static_cast<int>(index < 0 ? index + extent : index);
}

/// Python's slice rules.
Section sectionOf(int axis, int extent, int64_t start, int64_t end, int64_t step) {
  expect(step != 0, "a step other than 0");
  const int64_t last = step > 0 ? extent : extent - 1;
  start = std::min(std::max<int64_t>(start < 0 ? start + extent : start, 0), last);
  end = std::min(std::max<int64_t>(end < 0 ? end + extent : end, step > 0 ? 0 : -1), last);
  step = std::clamp<int64_t>(step, -extent - 1, extent + 1);
  const int64_t count = std::max<int64_t>((end - start + step - (step > 0 ? 1 : -1)) / step, 0);
  return {axis, static_cast<int>(start), static_cast<int>(count), count > 1 ? static_cast<int>(step) : 1};
}

/// The first input in `parts` pieces, of the lengths in `counts` or, without those, of `even` while it lasts.
std::vector<Tensor> split(const Call& call, int axis, const Shape& counts, size_t parts, int even) {
  call.context.budget.expand(static_cast<double>(parts));
  Tensor& x = call.input(0);
  std::vector<Tensor> pieces;
  int start = 0;
  for (size_t i = 0; i < parts; ++i) {
    const int left = x.dims()[axis] - start;
    const int count = counts.empty() ? std::min(even, left) : counts[i];
    expect(count >= 0 && count <= left, "lengths that fit the axis", x);
    pieces.push_back(sliced(x, {axis, start, count}));
    start += count;
  }
  return pieces;
}

}  // namespace

Shape withExtent(Shape dims, int axis, int64_t extent) {
  dims[axis] = narrow(extent);
  return dims;
}

void reserve(const Call& call, const Tensor& x, const Shape& dims) {
  const size_t size = sizeOf(dims);
  if (x.isConstant()) call.context.budget.fold(static_cast<double>(size));
}

Tensor sliced(Tensor& x, Section section) {
  const Shape dims = withExtent(x.dims(), section.axis, section.count);
  if (sizeOf(dims) == 0) return {{}, dims, x.kind()};
  if (dims == x.dims() && section.step == 1) return x;
  const Layout layout = x.layout({section.axis});
  section.axis = placeOf(layout, section.axis);
  return Tensor::laidOut(slice(x.as(layout), section), layout, x.kind());
}

Tensor gathered(const Call& call, Tensor& x, int axis, const std::vector<int>& indices) {
  const Shape dims = withExtent(x.dims(), axis, static_cast<int64_t>(indices.size()));
  reserve(call, x, dims);
  if (sizeOf(dims) == 0) return {{}, dims, x.kind()};
  const Layout layout = x.layout({axis});
  const int place = placeOf(layout, axis);
  const Value source = x.as(layout);
  // One slice for each run of evenly spaced indices.
  Values parts;
  for (size_t first = 0, end = 0; first < indices.size(); first = end) {
    end = first + 1;
    const int step = end < indices.size() ? indices[end] - indices[first] : 0;
    while (step != 0 && end < indices.size() && indices[end] - indices[end - 1] == step) ++end;
    call.context.budget.expand(1);
    parts.push_back(slice(source, {place, indices[first], static_cast<int>(end - first), step != 0 ? step : 1}));
  }
  return Tensor::laidOut(concat(parts, place), layout, x.kind());
}

Tensor expanded(const Call& call, const Tensor& x, const Shape& dims) {
  reserve(call, x, dims);
  if (sizeOf(dims) == 0) return {{}, dims, x.kind()};
  // Only its shape is looked at.
  const Tensor target({}, dims);
  const Layout layout = commonLayout(call, {&x, &target});
  Shape shape;
  for (const int axis : layout) shape.push_back(axis == kExtraAxis ? 1 : dims[axis]);
  return Tensor::laidOut(broadcastTo(Tensor(x).as(layout), shape), layout, x.kind());
}

Tensor lowerConcat(Call& call) {
  call.context.budget.expand(static_cast<double>(call.inputCount()));
  const Tensor* leader = &call.input(0);
  const int axis = checkedAxis(call.integer("axis", 1), leader->rank());
  int64_t extent = 0;
  for (size_t i = 0; i < call.inputCount(); ++i) {
    const Tensor& part = call.input(i);
    if (part.kind() != leader->kind() || part.rank() != leader->rank() ||
        withExtent(part.dims(), axis, 0) != withExtent(leader->dims(), axis, 0)) {
      fail(ErrorCode::InvalidModel, "cannot join shapes ", leader->dims(), " and ", part.dims(), " along axis ", axis);
    }
    extent += part.dims()[axis];
    if (leader->isConstant() && !part.isConstant()) leader = &part;
  }
  const Shape dims = withExtent(leader->dims(), axis, extent);
  if (sizeOf(dims) == 0) return {{}, dims, leader->kind()};
  const Layout layout = leader->layout({axis});
  Values parts;
  for (size_t i = 0; i < call.inputCount(); ++i) {
    if (call.input(i).size() > 0) parts.push_back(call.input(i).as(layout));
  }
  return Tensor::laidOut(concat(parts, placeOf(layout, axis)), layout, leader->kind());
}

Tensor lowerSplit(Call& call) {
  Tensor& x = call.input(0);
  const int axis = checkedAxis(call.integer("axis", 0), x.rank());
  const Shape counts = narrow(call.list("split", 1));
  expect(counts.empty() || counts.size() == call.outputCount(), "a length for each output");
  const int even = static_cast<int>(divideUp(x.dims()[axis], call.outputCount()));
  call.further_outputs = split(call, axis, counts, call.outputCount(), even);
  const Tensor first = call.further_outputs.front();
  call.further_outputs.erase(call.further_outputs.begin());
  return first;
}

Tensor lowerSplitToSequence(Call& call) {
  const Tensor& x = call.input(0);
  const int axis = checkedAxis(call.integer("axis", 0), x.rank());
  Shape counts = call.has(1) ? narrow(call.integers(1)) : Shape{1};
  size_t parts = counts.size();
  int even = 0;
  if (!call.has(1) || call.input(1).rank() == 0) {
    even = std::exchange(counts, {})[0];
    expect(even > 0, "a positive length");
    parts = divideUp(x.dims()[axis], even);
  }
  std::vector<Tensor> sequence = split(call, axis, counts, parts, even);
  if (!call.has(1) && !call.flag("keepdims", true)) {
    Shape dims = x.dims();
    dims.erase(dims.begin() + axis);
    for (Tensor& part : sequence) part = part.reshaped(dims);
  }
  call.context.sequences.push_back(std::move(sequence));
  return call.context.codes.tensor({static_cast<int64_t>(call.context.sequences.size() - 1)}, {});
}

Tensor lowerSequenceAt(Call& call) {
  const Integers handle = call.integers(0);
  const Integers position = call.integers(1);
  expect(handle.size() == 1 && static_cast<uint64_t>(handle[0]) < call.context.sequences.size() && position.size() == 1,
         "a sequence and a position");
  const std::vector<Tensor>& sequence = call.context.sequences[handle[0]];
  return sequence[checkedAxis(position[0], static_cast<int>(sequence.size()))];
}

Tensor lowerSlice(Call& call) {
  const Integers starts = call.list("starts", 1);
  const Integers ends = call.list("ends", 2);
  const Integers steps = call.list("steps", 4);
  Tensor* x = &call.input(0);
  expect(starts.size() <= x->dims().size(), "at most one start for each axis", *x);
  Axes axes = checkedAxes(call.list("axes", 3), x->rank());
  if (axes.empty()) axes = firstAxes(starts.size());
  expect(axes.size() == starts.size() && ends.size() == starts.size() && (steps.empty() || steps.size() == ends.size()),
         "starts, ends, axes and steps of one length");
  Tensor result;
  for (size_t i = 0; i < axes.size(); ++i, x = &result) {
    result = sliced(*x, sectionOf(axes[i], x->dims()[axes[i]], starts[i], ends[i], steps.empty() ? 1 : steps[i]));
  }
  return *x;
}

Tensor lowerGather(Call& call) {
  Tensor& x = call.input(0);
  const int axis = checkedAxis(call.integer("axis", 0), x.rank());
  std::vector<int> indices;
  for (const int64_t index : call.integers(1)) indices.push_back(checkedIndex(index, x, axis));
  Shape dims = x.dims();
  dims.insert(dims.erase(dims.begin() + axis), call.input(1).dims().begin(), call.input(1).dims().end());
  return gathered(call, x, axis, indices).reshaped(dims);
}

Tensor lowerGatherNd(Call& call) {
  if (call.flag("batch_dims")) refuse("batch_dims");
  const Tensor& x = call.input(0);
  Shape dims = call.input(1).dims();
  const int depth = dims.empty() ? 0 : dims.back();
  expect(depth > 0 && depth <= x.rank(), "indices for some of the input's axes", call.input(1));
  // The indexed axes merge into one.
  const Integers coordinates = call.integers(1);
  std::vector<int> indices(coordinates.size() / depth);
  for (size_t i = 0; i < coordinates.size(); ++i) {
    const int axis = static_cast<int>(i % depth);
    indices[i / depth] = indices[i / depth] * x.dims()[axis] + checkedIndex(coordinates[i], x, axis);
  }
  Tensor rows =
      x.reshaped({static_cast<int>(product(x.dims(), 0, depth)), static_cast<int>(product(x.dims(), depth, x.rank()))});
  dims.pop_back();
  dims.insert(dims.end(), x.dims().begin() + depth, x.dims().end());
  return gathered(call, rows, 0, indices).reshaped(dims);
}

Tensor lowerExpand(Call& call) {
  return expanded(call, call.input(0), broadcastDims(call.input(0).dims(), narrow(call.integers(1))));
}

Tensor lowerTile(Call& call) {
  Tensor x = call.input(0);
  const Shape repeats = narrow(call.integers(1));
  expect(repeats.size() == x.dims().size(), "a count for each axis", x);
  for (const int axis : firstAxes(x.rank())) {
    if (repeats[axis] == 1) continue;
    Shape copies = x.dims();
    copies.insert(copies.begin() + axis, 1);
    x = expanded(call, x.reshaped(copies), withExtent(copies, axis, repeats[axis]))
            .reshaped(withExtent(x.dims(), axis, int64_t{repeats[axis]} * x.dims()[axis]));
  }
  return x;
}

}  // namespace fgsm::onnx
