#include "onnx/operators/windows.h"

#include <algorithm>

#include "onnx/fields.h"
#include "onnx/operators/arithmetic.h"
#include "ops/binary.h"
#include "ops/conv.h"
#include "ops/max_pool.h"
#include "ops/reshape.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// Keeps taps × dilation within an int.
constexpr int kMaxAttribute = 1 << 15;
constexpr const char* kDeepWindow = "a window of more than two dimensions";

/// NHWC, for images and for weights. One spatial axis counts as a single row.
Layout channelsLast(const Tensor& x) {
  expect(x.rank() >= 3, "images with a batch and a channel axis", x);
  if (x.rank() > 4) refuse(kDeepWindow);
  return x.rank() == 4 ? Layout{0, 2, 3, 1} : Layout{0, kExtraAxis, 2, 1};
}

int entry(const Integers& list, size_t index, size_t length, int least) {
  if (list.empty()) return least;
  expect(list.size() == length, "kernel_shape, strides, dilations and pads for each spatial axis");
  if (list[index] < least || list[index] > kMaxAttribute) {
    fail(ErrorCode::InvalidModel, "expected a window attribute from ", least, " to ", kMaxAttribute, ", got ",
         list[index]);
  }
  return static_cast<int>(list[index]);
}

Slide slideAlong(const Call& call, const Integers& taps, size_t axis) {
  const size_t axes = taps.size();
  Slide slide{entry(taps, axis, axes, 1), entry(call.list("strides"), axis, axes, 1),
              entry(call.list("dilations"), axis, axes, 1)};
  const std::string_view padding = call.text("auto_pad", "NOTSET");
  if (padding == "NOTSET") {
    const Integers pads = call.list("pads");
    slide.before = entry(pads, axis, 2 * axes, 0);
    slide.after = entry(pads, axes + axis, 2 * axes, 0);
  } else if (padding == "SAME_UPPER" || padding == "SAME_LOWER") {
    const int extent = call.input(0).dims()[2 + axis];
    const int total = std::max((extent - 1) / slide.stride * slide.stride + slide.reach() - extent, 0);
    slide.before = padding == "SAME_UPPER" ? total / 2 : total - total / 2;
    slide.after = total - slide.before;
  } else if (padding != "VALID") {
    refuse(join("auto_pad ", quoted(padding)));
  }
  return slide;
}

Window windowOf(const Call& call, const Integers& taps) {
  expect(taps.size() + 2 == call.input(0).dims().size(), "a kernel extent for each spatial axis", call.input(0));
  if (taps.size() == 3) {
    for (const size_t axis : {1, 2}) {
      const Slide still = slideAlong(call, taps, axis);
      if (still.taps * still.stride + still.before + still.after > 1) refuse(kDeepWindow);
    }
    return {slideAlong(call, taps, 0), {}};
  }
  return {taps.size() == 2 ? slideAlong(call, taps, 0) : Slide{}, slideAlong(call, taps, taps.size() - 1)};
}

/// ceil_mode as padding: a last, partial window counts, provided that it starts before the image ends.
Slide roundedUp(Slide slide, int extent) {
  const int room = slide.before + extent + slide.after - slide.reach();
  int last = (room + slide.stride - 1) / slide.stride * slide.stride;
  if (last >= slide.before + extent) last -= slide.stride;
  if (last >= 0) slide.after = std::max(last + slide.reach() - slide.before - extent, 0);
  return slide;
}

void countWork(const Call& call, const Value& images, const Window& window, double per_tap) {
  const Shape& shape = images.shape();
  call.context.budget.multiply(
      per_tap * shape[0] * window.rows.positions(shape[1]) * window.columns.positions(shape[2]) * window.taps(),
      images.isConstant());
}

struct Pooling {
  explicit Pooling(const Call& call) : dims(call.real(0).dims()) {
    // PyTorch spells LocalResponseNorm as a 3-D pool that moves along its first axis only, so the others can merge.
    Tensor merged;
    if (dims.size() == 5) merged = call.input(0).reshaped({dims[0], dims[1], dims[2], dims[3] * dims[4]});
    Tensor& x = merged ? merged : call.input(0);
    layout = channelsLast(x);
    images = x.as(layout);
    window = declared = windowOf(call, call.list("kernel_shape"));
    const Shape& shape = images.shape();
    if (call.flag("ceil_mode")) window = {roundedUp(window.rows, shape[1]), roundedUp(window.columns, shape[2])};
    countWork(call, images, window, shape[3]);
  }

  Tensor result(const Value& pooled) const {
    const Tensor tensor = Tensor::laidOut(pooled, layout);
    return dims.size() == 5 ? tensor.reshaped({dims[0], dims[1], tensor.dims()[2], dims[3], dims[4]}) : tensor;
  }

  Shape dims;
  Layout layout;
  Value images;
  Window declared;
  /// With the padding that ceil_mode adds.
  Window window;
};

/// 1 / the number of pixels that count under each window, along axis 1 or 2 of the images.
Value averaging(const Call& call, const Pooling& pooling, int axis) {
  Slide slide = axis == 1 ? pooling.window.rows : pooling.window.columns;
  int extent = pooling.images.shape()[axis];
  Buffer weights(slide.positions(extent));
  if (call.flag("count_include_pad")) {
    extent += slide.before + (axis == 1 ? pooling.declared.rows : pooling.declared.columns).after;
    slide.before = 0;
  }
  bool uniform = true;
  for (size_t position = 0; position < weights.size(); ++position) {
    weights[position] =
        1 / static_cast<float>(std::max(slide.tapsInside(static_cast<int>(position), extent).size(), 1));
    uniform = uniform && weights[position] == weights[0];
  }
  if (uniform) return scalar(weights[0]);
  Shape shape(4, 1);
  shape[axis] = static_cast<int>(weights.size());
  return Value::constant(shape, std::move(weights));
}

}  // namespace

Tensor lowerConv(Call& call) {
  Tensor& x = call.real(0);
  Tensor& weights = call.real(1);
  const Layout layout = channelsLast(x);
  expect(weights.rank() == x.rank(), "weights of the input's rank", weights);
  const Shape dims = weights.dims();
  const int groups = call.integer("group", 1);
  if (int64_t{dims[1]} * groups != x.dims()[1]) {
    fail(ErrorCode::InvalidModel, "expected ", int64_t{dims[1]} * groups, " input channels, got shape ", x.dims());
  }
  Value bias;
  if (call.has(2)) bias = call.real(2).reshaped({dims[0]}).as({0});
  const Window window = windowOf(call, Integers(dims.begin() + 2, dims.end()));
  const Value images = x.as(layout);
  countWork(call, images, window, static_cast<double>(dims[0]) * dims[1]);
  return Tensor::laidOut(conv(images, weights.as(layout), bias, {.window = window, .groups = groups}), layout);
}

Tensor lowerMaxPool(Call& call) {
  const Pooling pooling(call);
  return pooling.result(maxPool(pooling.images, pooling.window));
}

Tensor lowerAveragePool(Call& call) {
  const Pooling pooling(call);
  const Value sums = sumPool(pooling.images, pooling.window);
  return pooling.result(sums * (averaging(call, pooling, 1) * averaging(call, pooling, 2)));
}

Tensor lowerLrn(Call& call) {
  const Layout layout = channelsLast(call.real(0));
  const Value x = call.input(0).as(layout);
  const Shape& shape = x.shape();
  const int size = entry({call.integer("size", 0)}, 0, 1, 1);
  // Each pixel's channels become a row, and the window slides along it.
  const Value squares = reshape(x * x, {shape[0], shape[1] * shape[2], shape[3], 1});
  const Window window{.columns = {.taps = size, .before = (size - 1) / 2, .after = size / 2}};
  countWork(call, squares, window, 1);
  const Value sums = reshape(sumPool(squares, window), shape);
  const Value base =
      times(sums, call.number("alpha", 1e-4F) / static_cast<float>(size)) + scalar(call.number("bias", 1));
  return Tensor::laidOut(x * binary(Arithmetic::Pow, base, scalar(-call.number("beta", 0.75F))), layout);
}

}  // namespace fgsm::onnx
