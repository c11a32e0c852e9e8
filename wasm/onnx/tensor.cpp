#include "onnx/tensor.h"

#include <algorithm>

#include "ops/reshape.h"
#include "ops/transpose.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// The indices of `keys` from the greatest key to the least; equal keys keep their order.
Axes descending(const std::vector<int>& keys) {
  Axes order;
  for (const int index : firstAxes(keys.size())) {
    order.insert(std::ranges::find_if(order, [&](int other) { return keys[other] < keys[index]; }), index);
  }
  return order;
}

Shape extentsIn(const Shape& dims, const Layout& layout) {
  Shape shape;
  for (const int axis : layout) shape.push_back(axis < 0 ? 1 : dims[axis]);
  return shape;
}

Axes inverse(const Axes& order) {
  Axes places;
  for (const int axis : firstAxes(order.size())) places.push_back(placeOf(order, axis));
  return places;
}

Axes withoutExtraAxes(Layout layout) {
  std::erase_if(layout, [](int axis) { return axis < 0; });
  return layout;
}

}  // namespace

Axes firstAxes(size_t count) {
  Axes axes(count);
  for (size_t axis = 0; axis < count; ++axis) axes[axis] = static_cast<int>(axis);
  return axes;
}

int placeOf(const Layout& layout, int axis) {
  return static_cast<int>(std::ranges::find(layout, axis) - layout.begin());
}

size_t sizeOf(const Shape& dims) {
  if (std::ranges::find(dims, 0) == dims.end()) return elementCount(dims);
  // The other extents are bounded too, so that no product of them overflows.
  Shape others = dims;
  std::ranges::replace(others, 0, 1);
  elementCount(others);
  return 0;
}

Tensor::Tensor(const Value& value, Shape dims, Kind kind) : value_(value), dims_(std::move(dims)), kind_(kind) {
  appendRun({static_cast<int>(size()), 1});
}

Tensor Tensor::laidOut(const Value& value, const Layout& layout, Kind kind) {
  Shape dims;
  for (size_t place = 0; place < layout.size(); ++place) {
    if (layout[place] >= 0) dims.push_back(value.shape()[place]);
  }
  return Tensor(value, dims, kind).transposed(inverse(withoutExtraAxes(layout)));
}

Tensor Tensor::constant(Buffer elements, const Shape& dims, Kind kind) {
  if (elements.size() == 0) return {{}, dims, kind};
  return {Value::constant(dims.empty() ? Shape{1} : dims, std::move(elements)), dims, kind};
}

Tensor Tensor::scalar(float element, Kind kind) { return {Value::filled({1}, element), {}, kind}; }

const Value& Tensor::stored() const {
  if (!value_) fail(ErrorCode::InvalidModel, "a tensor of shape ", dims_, " is empty");
  return value_;
}

Tensor Tensor::withStored(const Value& value, Kind kind) const {
  Tensor result = *this;
  result.value_ = value;
  result.kind_ = kind;
  return result;
}

Tensor Tensor::reshaped(const Shape& dims) const {
  if (sizeOf(dims) != size()) fail(ErrorCode::InvalidModel, "cannot reshape ", dims_, " to ", dims);
  Tensor result = *this;
  result.dims_ = dims;
  return result;
}

void Tensor::appendRun(Run run) {
  if (run.extent <= 1) return;
  if (!runs_.empty() && runs_.back().stride == run.extent * run.stride) {
    runs_.back() = {runs_.back().extent * run.extent, run.stride};
  } else {
    runs_.push_back(run);
  }
}

bool Tensor::splitRuns(std::vector<Run>& runs, Axes& starts) const {
  auto next = runs_.begin();
  Run rest{1, 1};
  for (int extent : dims_) {
    starts.push_back(static_cast<int>(runs.size()));
    while (value_ && extent > 1) {
      if (rest.extent == 1) rest = *next++;
      const int taken = std::min(extent, rest.extent);
      if (extent % taken != 0 || rest.extent % taken != 0) return false;
      extent /= taken;
      rest.extent /= taken;
      runs.push_back({taken, rest.stride * rest.extent});
    }
  }
  starts.push_back(static_cast<int>(runs.size()));
  return true;
}

Tensor Tensor::transposed(const Axes& order) const {
  Tensor result = *this;
  if (order == firstAxes(order.size())) return result;
  std::vector<Run> runs;
  Axes starts;
  if (!splitRuns(runs, starts)) {
    result.straighten();
    return result.transposed(order);
  }
  result.dims_ = extentsIn(dims_, order);
  result.runs_.clear();
  for (const int axis : order) {
    for (int run = starts[axis]; run < starts[axis + 1]; ++run) result.appendRun(runs[run]);
  }
  return result;
}

Axes Tensor::storedOrder() const {
  std::vector<int> strides{INT32_MAX};
  for (const Run& run : runs_) strides.push_back(run.stride);
  return descending(strides);
}

Tensor Tensor::inStoredOrder(const Tensor& rows) const {
  Shape extents{rows.dims_[0]};
  for (const Run& run : runs_) extents.push_back(run.extent);
  return rows.reshaped(extents).transposed(storedOrder()).reshaped(rows.dims_);
}

void Tensor::straighten() {
  if (runs_.size() <= 1) return;
  Shape extents{1};
  for (const Run& run : runs_) extents.push_back(run.extent);
  const Axes order = storedOrder();
  *this = {transpose(reshape(value_, extentsIn(extents, order)), inverse(order)), dims_, kind_};
}

Layout Tensor::layout(const Axes& busy) const {
  Layout layout = firstAxes(rank());
  std::vector<Run> runs;
  Axes starts;
  if (value_ && splitRuns(runs, starts)) {
    std::vector<int> strides;
    for (const int axis : layout) strides.push_back(dims_[axis] == 1 ? INT32_MAX : runs[starts[axis]].stride);
    layout = descending(strides);
    // Axes of extent 1, now in front, fit anywhere. Where the value has them it needs no reshape, which would hide
    // neighbours from `simplify`.
    const auto ones = std::ranges::count(dims_, 1);
    const Shape& shape = value_.shape();
    if (shape.size() == dims_.size() && std::ranges::count(shape, 1) == ones) {
      const Layout sorted = layout;
      auto one = sorted.begin();
      auto other = one + ones;
      for (size_t place = 0; place < shape.size(); ++place) layout[place] = shape[place] == 1 ? *one++ : *other++;
    }
  }
  if (layout.empty() || dims_[layout[0]] != 1 || std::ranges::find(busy, layout[0]) != busy.end()) {
    layout.insert(layout.begin(), kExtraAxis);
  }
  return layout;
}

Value Tensor::as(const Layout& layout) {
  const int missing = static_cast<int>(withoutExtraAxes(layout).size()) - rank();
  Layout own = layout;
  for (int& axis : own) axis -= missing;
  Tensor moved = transposed(withoutExtraAxes(own));
  moved.straighten();
  const Value value = reshape(moved.stored(), extentsIn(dims_, own));
  *this = laidOut(value, own, kind_);
  return value;
}

std::span<const float> Tensor::elements() {
  if (!isConstant()) {
    fail(ErrorCode::UnsupportedModel, "a tensor of shape ", dims_,
         " must be a constant here, but depends on the image");
  }
  straighten();
  return value_ ? value_.data() : std::span<const float>{};
}

}  // namespace fgsm::onnx
