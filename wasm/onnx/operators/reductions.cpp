#include "onnx/operators/reductions.h"

#include <algorithm>

#include "onnx/operators/arithmetic.h"
#include "onnx/operators/indexing.h"
#include "ops/binary.h"
#include "ops/max_pool.h"
#include "ops/reshape.h"
#include "ops/sum.h"
#include "ops/unary.h"

namespace fgsm::onnx {
namespace {

Axes axesFrom(int first, int rank) {
  Axes axes;
  for (int axis = first; axis < rank; ++axis) axes.push_back(axis);
  return axes;
}

/// A tensor where it lies, and the means to reduce values of its shape over some axes, which stay with extent 1.
struct Reduction {
  Reduction(Tensor& tensor, const Axes& axes) : layout(tensor.layout()), x(tensor.as(layout)), kept(x.shape()) {
    for (const int axis : axes) kept[placeOf(layout, axis)] = 1;
  }

  Value sum(const Value& value) const { return sumTo(value, kept); }
  Value mean(const Value& value) const {
    return times(sum(value), static_cast<float>(elementCount(kept)) / static_cast<float>(x.size()));
  }

  Value max(Value value) const {
    Shape shape = x.shape();
    for (size_t axis = shape.size(); axis-- > 0;) {
      const int outer = static_cast<int>(product(shape, 0, axis));
      const int inner = static_cast<int>(product(shape, axis + 1, shape.size()));
      // A window's width is limited, so an axis of 21,000 classes takes two rounds.
      while (shape[axis] > kept[axis]) {
        constexpr int kWidest = 4096;
        const int extent = shape[axis];
        const int taps = std::min(extent, kWidest);
        shape[axis] = (extent - 1) / taps + 1;
        const Slide slide{.taps = taps, .stride = taps, .after = shape[axis] * taps - extent};
        value = reshape(maxPool(reshape(value, {1, outer, extent, inner}), {.columns = slide}), shape);
      }
    }
    return value;
  }

  Layout layout;
  Value x;
  Shape kept;
};

/// Of slices, so that it is exact on the integers of shape arithmetic.
Tensor productOver(const Call& call, Tensor x, const Axes& axes) {
  for (const int axis : axes) {
    call.context.budget.expand(x.dims()[axis]);
    Tensor product = sliced(x, {axis, 0, 1});
    for (int index = 1; index < x.dims()[axis]; ++index) {
      Tensor factor = sliced(x, {axis, index, 1});
      product = combine(call, Arithmetic::Mul, product, factor);
    }
    x = product;
  }
  return x;
}

Tensor reduceKeepingAxes(const Call& call, Reducer reducer, Tensor& tensor, const Axes& axes) {
  if (reducer == Reducer::Product) return productOver(call, tensor, axes);
  if (tensor.kind() != Kind::Real) refuse("an input of integers or Booleans");
  const Reduction over(tensor, axes);
  const Value& x = over.x;
  Value result;
  if (reducer == Reducer::Sum) result = over.sum(x);
  if (reducer == Reducer::Mean) result = over.mean(x);
  if (reducer == Reducer::Max) result = over.max(x);
  if (reducer == Reducer::Min) result = times(over.max(times(x, -1)), -1);
  if (reducer == Reducer::SumSquare) result = over.sum(x * x);
  // The small term gives a zero vector the gradient 0, as in PyTorch, and not 0 / 0.
  if (reducer == Reducer::L2) result = unary(Curve::Sqrt, over.sum(x * x) + scalar(1e-30F));
  return Tensor::laidOut(result, over.layout);
}

/// Zero mean and unit variance over `axes`. The mean and 1 / deviation become the node's further outputs.
Tensor standardised(Call& call, Tensor& tensor, const Axes& axes) {
  const Reduction over(tensor, axes);
  const Value mean = over.mean(over.x);
  const Value centred = over.x - mean;
  const Value variance = over.mean(centred * centred) + scalar(call.number("epsilon", 1e-5F));
  const Value scale = scalar(1) / unary(Curve::Sqrt, variance);
  for (const Value& statistic : {mean, scale}) call.further_outputs.push_back(Tensor::laidOut(statistic, over.layout));
  return Tensor::laidOut(centred * scale, over.layout);
}

Tensor scaledAndShifted(const Call& call, Tensor x, Tensor scale, Tensor shift) {
  Tensor scaled = combine(call, Arithmetic::Mul, x, scale);
  return shift ? combine(call, Arithmetic::Add, scaled, shift) : scaled;
}

/// Input `index`, shaped to broadcast along axis 1 of `x`.
Tensor perChannel(const Call& call, size_t index, const Tensor& x) {
  expect(x.rank() >= 2, "a batch and a channel axis", x);
  const Tensor& parameter = call.real(index);
  expect(parameter.size() == static_cast<size_t>(x.dims()[1]), "a parameter for each channel", parameter);
  Shape dims(x.rank(), 1);
  dims[1] = x.dims()[1];
  return parameter.reshaped(dims);
}

}  // namespace

Tensor reduce(const Call& call, Reducer reducer, Tensor& x, const Axes& axes, bool keep_axes) {
  Shape dims;
  for (const int axis : firstAxes(x.rank())) {
    const bool reduced = std::ranges::find(axes, axis) != axes.end();
    if (keep_axes || !reduced) dims.push_back(reduced ? 1 : x.dims()[axis]);
  }
  return reduceKeepingAxes(call, reducer, x, axes).reshaped(dims);
}

Tensor lowerReduce(Call& call) {
  Tensor& x = call.input(0);
  Axes axes = checkedAxes(call.list("axes", 1), x.rank());
  if (axes.empty() && !call.flag("noop_with_empty_axes")) axes = firstAxes(x.rank());
  return reduce(call, static_cast<Reducer>(call.variant), x, axes, call.flag("keepdims", true));
}

Tensor lowerGlobalPool(Call& call) {
  Tensor& x = call.input(0);
  return reduce(call, static_cast<Reducer>(call.variant), x, axesFrom(2, x.rank()), true);
}

Tensor lowerSoftmax(Call& call) {
  Tensor& x = call.real(0);
  // Before opset 13 it spans every axis from `axis` on.
  const bool spans = call.opset() < 13;
  const int axis = checkedAxis(call.integer("axis", spans ? 1 : -1), x.rank());
  const Reduction over(x, axesFrom(axis, spans ? x.rank() : axis + 1));
  const Value shifted = over.x - over.max(over.x);
  const Value powers = unary(Curve::Exp, shifted);
  const Value total = over.sum(powers);
  return Tensor::laidOut(call.variant == kLogarithmic ? shifted - unary(Curve::Log, total) : powers / total,
                         over.layout);
}

Tensor lowerBatchNormalization(Call& call) {
  if (call.flag("training_mode") || call.outputCount() > 1)
    refuse("training mode (call model.eval() before exporting)");
  const Tensor& x = call.real(0);
  const auto parameter = [&](size_t index) { return perChannel(call, index, x).reshaped({x.dims()[1]}).as({0}); };
  const Shape dims = perChannel(call, 1, x).dims();
  const Value scale = parameter(1) / unary(Curve::Sqrt, parameter(4) + scalar(call.number("epsilon", 1e-5F)));
  return scaledAndShifted(call, x, {scale, dims}, {parameter(2) - parameter(3) * scale, dims});
}

Tensor lowerLayerNormalization(Call& call) {
  Tensor& x = call.real(0);
  const Axes axes = axesFrom(checkedAxis(call.integer("axis", -1), x.rank()), x.rank());
  return scaledAndShifted(call, standardised(call, x, axes), call.input(1), call.has(2) ? call.input(2) : Tensor());
}

Tensor lowerGroupNormalization(Call& call) {
  const Tensor& x = call.real(0);
  expect(x.rank() >= 2, "a batch and a channel axis", x);
  Shape dims = x.dims();
  const int groups = call.integer("num_groups", dims[1]);
  expect(groups > 0 && dims[1] % groups == 0, "channels that fall evenly into groups", x);
  dims[1] /= groups;
  dims.insert(dims.begin() + 1, groups);
  Tensor grouped = x.reshaped(dims);
  Tensor result = standardised(call, grouped, axesFrom(2, grouped.rank()));
  // Before opset 21 the parameters are per group.
  if (call.input(1).size() != static_cast<size_t>(groups)) result = result.reshaped(x.dims());
  return scaledAndShifted(call, result, perChannel(call, 1, result), perChannel(call, 2, result)).reshaped(x.dims());
}

}  // namespace fgsm::onnx
