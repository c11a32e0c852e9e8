#include "training/export.h"

#include <algorithm>
#include <cmath>

#include "ops/binary.h"
#include "ops/clamp.h"
#include "ops/concat.h"
#include "ops/conv.h"
#include "ops/max_pool.h"
#include "ops/reshape.h"
#include "ops/slice.h"
#include "ops/sum.h"
#include "ops/transpose.h"
#include "ops/unary.h"
#include "tensor/error.h"
#include "training/batching.h"
#include "training/onnx_writer.h"

namespace fgsm {
namespace {

using Attributes = std::vector<OnnxWriter::Attribute>;

/// A tensor of the file that holds a value's elements. Reshapes and changes of layout are put off until an operator
/// needs them, so an ordinary network comes out with none.
struct Tensor {
  std::string name;
  /// As the engine has it.
  Shape shape;
  /// The file has [N, C, H, W] where `shape` is [N, H, W, C].
  bool channels_first = false;
};

std::vector<int> toChannelsFirst() { return {0, 3, 1, 2}; }
Shape channelsFirst(const Shape& shape) { return {shape[0], shape[3], shape[1], shape[2]}; }
bool layoutMatters(const Shape& shape) { return shape[3] > 1 && shape[1] * shape[2] > 1; }

Attributes attributesOf(const Window& window) {
  const auto& [rows, columns] = window;
  return {{"kernel_shape", {rows.taps, columns.taps}},
          {"strides", {rows.stride, columns.stride}},
          {"pads", {rows.before, columns.before, rows.after, columns.after}},
          {"dilations", {rows.dilation, columns.dilation}}};
}

/// Whether a pooling operator of opset 17 can slide this way.
bool suitsAveragePool(const Slide& slide) {
  return slide.dilation == 1 && std::max(slide.before, slide.after) < slide.taps;
}

class Exporter {
 public:
  explicit Exporter(const Value& logits) : order_(topologicalOrder({logits})) {}

  std::string run(std::string_view metadata) {
    Shape image;
    for (const Value& value : order_) {
      if (value.op() == nullptr && !value.isConstant()) image = value.shape();
      tensors_.push_back(value.isConstant() ? Tensor() : write(value));
    }
    const Value& logits = order_.back();
    arranged(logits, logits.shape(), false);
    return file_.finish(channelsFirst(image), logits.shape(), followsBatch(logits), metadata);
  }

 private:
  const Tensor& tensorOf(const Value& value) const { return tensors_[positionIn(order_, value)]; }

  std::string reshaped(const std::string& name, Shape shape) {
    shape[0] = -1;
    return file_.node("Reshape", {name, file_.integers(shape)});
  }

  /// The name of a tensor that holds `value` under `shape`, in the layout asked for.
  std::string arranged(const Value& value, const Shape& shape, bool channels_first) {
    if (value.isConstant()) {
      const Value stored = channels_first ? transpose(reshape(value, shape), toChannelsFirst()) : value;
      return file_.floats(channels_first ? channelsFirst(shape) : shape, stored.data());
    }
    auto [name, held, held_channels_first] = tensorOf(value);
    if (held == shape && held_channels_first == channels_first) return name;
    if (held_channels_first && layoutMatters(held)) {
      name = file_.node("Transpose", {name}, {{"perm", {0, 2, 3, 1}}});
    } else if (held_channels_first) {
      held = channelsFirst(held);
    }
    const bool transposes = channels_first && layoutMatters(shape);
    const Shape wanted = channels_first && !transposes ? channelsFirst(shape) : shape;
    if (held != wanted) name = reshaped(name, wanted);
    return transposes ? file_.node("Transpose", {name}, {{"perm", toChannelsFirst()}}) : name;
  }

  Tensor write(const Value& value) {
    if (value.op() == nullptr) return {OnnxWriter::kInput, value.shape(), true};
    const Value& first = value.inputs()[0];
    if (value.as<Reshape>() != nullptr) return tensorOf(first);
    if (const auto* op = value.as<Conv>()) return writeConv(value, op->options);
    if (const auto* op = value.as<MaxPool>()) {
      return {file_.node("MaxPool", {arranged(first, first.shape(), true)}, attributesOf(op->window)), value.shape(),
              true};
    }
    if (const auto* op = value.as<Transpose>()) return writeTranspose(value, op->order);
    if (value.as<Clamp>() != nullptr || value.as<Unary>() != nullptr) {
      Tensor result = tensorOf(first);
      result.name = writeElementwise(value, result.name);
      return result;
    }
    const bool channels_first = value.rank() == 4 && std::ranges::any_of(value.inputs(), [&](const Value& input) {
                                  return tensorOf(input).channels_first && tensorOf(input).shape == input.shape();
                                });
    return {writeInLayout(value, channels_first), value.shape(), channels_first};
  }

  Tensor writeTranspose(const Value& value, const std::vector<int>& order) {
    const Value& x = value.inputs()[0];
    if (order == toChannelsFirst()) return {arranged(x, x.shape(), true), value.shape()};
    return {file_.node("Transpose", {arranged(x, x.shape(), false)}, {{"perm", order}}), value.shape()};
  }

  Tensor writeConv(const Value& value, const ConvOptions& options) {
    const Value& x = value.inputs()[0];
    const Value& weights = value.inputs()[1];
    const Value& bias = value.inputs()[2];
    const auto& [rows, columns] = options.window;
    const bool pointwise = options.window.taps() == 1 && options.groups == 1 && rows.stride * columns.stride == 1 &&
                           (rows.before | rows.after | columns.before | columns.after) == 0;
    const bool on_image =
        tensorOf(x).channels_first && tensorOf(x).shape == x.shape() && x.shape()[1] * x.shape()[2] > 1;
    if (pointwise && !on_image) return writeDense(x, weights, bias);

    const std::string images = arranged(x, x.shape(), true);
    Attributes attributes = attributesOf(options.window);
    if (isSumPool(value, options) && suitsAveragePool(rows) && suitsAveragePool(columns)) {
      // As a Conv, it would be trained by whoever loads the file next.
      attributes.back() = {"count_include_pad", {1}, false};
      const float scale = weights.data()[0] * static_cast<float>(options.window.taps());
      const std::string mean = file_.node("AveragePool", {images}, attributes);
      return {scale == 1 ? mean : file_.node("Mul", {mean, number(scale)}), value.shape(), true};
    }
    attributes.push_back({"group", {options.groups}, false});
    const OnnxWriter::Names inputs = {images, arranged(weights, weights.shape(), true),
                                      arranged(bias, bias.shape(), false)};
    return {file_.node("Conv", inputs, attributes), value.shape(), true};
  }

  /// Whether each channel is a multiple of its own windows' sums.
  static bool isSumPool(const Value& value, const ConvOptions& options) {
    const std::span<const float> weights = value.inputs()[1].data();
    const int channels = value.shape()[3];
    return options.fixed && options.groups == channels && value.inputs()[0].shape()[3] == channels &&
           std::ranges::all_of(weights, [&](float weight) { return weight == weights[0]; }) &&
           std::ranges::all_of(value.inputs()[2].data(), [](float bias) { return bias == 0; });
  }

  Tensor writeDense(const Value& x, Value weights, const Value& bias) {
    const int neurons = weights.shape()[0];
    const int width = weights.shape()[3];
    const int rows = static_cast<int>(x.size()) / width;
    const Tensor& held = tensorOf(x);
    std::string matrix;
    if (held.channels_first && held.shape[0] == rows && weights.isConstant()) {
      // Reordering the weights once saves reordering every image.
      weights = transpose(reshape(weights, {neurons, held.shape[1], held.shape[2], held.shape[3]}), toChannelsFirst());
      matrix = file_.node("Flatten", {held.name});
    } else {
      matrix = arranged(x, {rows, width}, false);
    }
    const OnnxWriter::Names inputs = {matrix, arranged(weights, {neurons, width}, false),
                                      arranged(bias, {neurons}, false)};
    return {file_.node("Gemm", inputs, {{"transB", {1}, false}}), {rows, neurons}};
  }

  std::string number(float value) { return file_.floats({}, {&value, 1}); }

  std::string writeElementwise(const Value& value, const std::string& x) {
    if (const auto* op = value.as<Unary>()) {
      if (op->curve == Curve::Silu) return file_.node("Mul", {x, file_.node("Sigmoid", {x})});
      return file_.node(op->name(), {x});
    }
    const auto [low, high] = value.as<Clamp>()->bounds;
    if (low == 0 && std::isinf(high)) return file_.node("Relu", {x});
    return file_.node("Clip", {x, number(low), number(high)});
  }

  /// The operators that work in either layout.
  std::string writeInLayout(const Value& value, bool channels_first) {
    OnnxWriter::Names inputs;
    for (const Value& input : value.inputs()) inputs.push_back(arranged(input, input.shape(), channels_first));
    const auto place = [&](int axis) { return channels_first && axis > 0 ? axis % 3 + 1 : axis; };
    const auto add = [&](const std::vector<int>& values) { inputs.push_back(file_.integers(values)); };
    const auto rank = static_cast<int>(value.rank());

    if (const auto* op = value.as<Binary>()) {
      const std::string result = file_.node(op->name(), inputs);
      const bool boolean = op->kind == Arithmetic::Greater || op->kind == Arithmetic::Equal;
      return boolean ? file_.node("Cast", {result}, {{"to", {1}, false}}) : result;
    }
    if (const auto* op = value.as<Concat>()) return file_.node("Concat", inputs, {{"axis", {place(op->axis)}, false}});
    if (const auto* op = value.as<Sum>()) {
      std::vector<int> axes;
      for (int axis = op->first; axis < op->last; ++axis) axes.push_back(place(axis));
      add(axes);
      return file_.node("ReduceSum", inputs);
    }
    if (const auto* op = value.as<Repeat>()) {
      std::vector<int> extents(rank, 1);
      for (int axis = op->first; const int extent : op->extents) extents[place(axis++)] = extent;
      add(extents);
      return file_.node("Expand", inputs);
    }
    if (const auto* op = value.as<Slice>()) {
      const auto [axis, start, count, step] = op->section;
      const int end = start + (count - 1) * step + (step > 0 ? 1 : -1);
      // An end of -1 would count from the back.
      for (const int part : {start, end < 0 ? INT32_MIN : end, place(axis), step}) add({part});
      return file_.node("Slice", inputs);
    }
    if (const auto* op = value.as<Embed>(); op != nullptr && op->section.step == 1) {
      std::vector<int> pads(2 * value.rank());
      pads[place(op->section.axis)] = op->section.start;
      pads[place(op->section.axis) + rank] = op->extent - op->section.start - op->section.count;
      add(pads);
      return file_.node("Pad", inputs);
    }
    fail(ErrorCode::UnsupportedModel, "This model cannot be saved: its ", value.op()->name(), " has no ONNX form.");
  }

  Values order_;
  /// One for each of `order_`.
  std::vector<Tensor> tensors_;
  OnnxWriter file_;
};

}  // namespace

std::string exportOnnx(const Value& logits, std::string_view metadata) { return Exporter(logits).run(metadata); }

}  // namespace fgsm
