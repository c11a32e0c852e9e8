#include "onnx/operators/pad.h"

#include <algorithm>
#include <limits>

#include "onnx/fields.h"
#include "onnx/operators/arithmetic.h"
#include "onnx/operators/indexing.h"
#include "ops/binary.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// The index on the axis whose element is copied to `index`, which lies outside it.
int paddingSource(std::string_view mode, int index, int extent) {
  if (mode == "edge" || extent == 1) return std::clamp(index, 0, extent - 1);
  const int period = mode == "wrap" ? extent : 2 * (extent - 1);
  const int phase = (index % period + period) % period;
  return phase < extent ? phase : period - phase;
}

Tensor paddedWithConstant(const Call& call, Tensor& x, int axis, int before, int after) {
  const Layout layout = x.layout({axis});
  const int place = placeOf(layout, axis);
  Value padded = pad(x.as(layout), place, before, after);
  // Pooling pads with −∞, for which the lowest float serves and stays clear of 0 · ∞.
  constexpr float kLargest = std::numeric_limits<float>::max();
  if (const float filling = std::clamp(call.number("value", 0, 2), -kLargest, kLargest); filling != 0) {
    expect(!call.has(2) ? x.kind() == Kind::Real : x.kind() == call.input(2).kind(), "a value of the input's type");
    const Value inside = Value::filled(withExtent(Shape(layout.size(), 1), place, x.dims()[axis]), 1);
    padded = padded + times(scalar(1) - pad(inside, place, before, after), filling);
  }
  return Tensor::laidOut(padded, layout, x.kind());
}

Tensor padded(const Call& call, Tensor& x, int axis, int before, int after) {
  const int extent = x.dims()[axis];
  expect(x.size() > 0 && extent + std::min(before, 0) + std::min(after, 0) > 0, "something left to pad", x);
  reserve(call, x, withExtent(x.dims(), axis, before + extent + after));
  const std::string_view mode = call.text("mode", "constant");
  if (mode == "constant") return paddedWithConstant(call, x, axis, before, after);
  if (mode != "edge" && mode != "reflect" && mode != "wrap") refuse(join("the mode ", quoted(mode)));
  call.context.budget.fold(before + extent + after);
  std::vector<int> indices;
  for (int index = -before; index < extent + after; ++index) indices.push_back(paddingSource(mode, index, extent));
  return gathered(call, x, axis, indices);
}

}  // namespace

Tensor lowerPad(Call& call) {
  Tensor x = call.input(0);
  const Axes axes = call.has(3) ? checkedAxes(call.integers(3), x.rank()) : firstAxes(x.rank());
  const Shape pads = narrow(call.list("pads", 1));
  expect(pads.size() == 2 * axes.size(), "two pads for each axis", x);
  for (size_t i = 0; i < axes.size(); ++i) {
    if (pads[i] != 0 || pads[axes.size() + i] != 0) x = padded(call, x, axes[i], pads[i], pads[axes.size() + i]);
  }
  return x;
}

}  // namespace fgsm::onnx
