#include "onnx/image_input.h"

#include <algorithm>
#include <cmath>

#include "onnx/fields.h"
#include "onnx/schema.h"
#include "onnx/stored_tensor.h"
#include "ops/binary.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// An extent that the file leaves open.
constexpr int kOpen = -1;

/// An image's place in the graph's input.
struct Arrangement {
  int batch;
  int height;
  int width;
  int channels;
  bool channels_last;
};

bool isChannelCount(int extent) { return extent == 1 || extent == 3; }

bool isFromKeras(const Graph& graph) { return graph.producer == "tf2onnx" || graph.producer == "keras2onnx"; }

Shape declaredDims(const Port& port) {
  Fields shape(port.type);
  if (!shape.find(port_field::kShape)) return Shape(4, kOpen);
  Shape dims;
  for (Fields axis(shape.bytes()); dims.size() <= kMaxRank && axis.find(port_field::kAxis);) {
    const int64_t extent = fieldOf(axis.bytes(), port_field::kExtent).number();
    dims.push_back(extent > 0 ? narrow(extent) : kOpen);
  }
  return dims;
}

[[noreturn]] void failNotAnImage(const Shape& dims) {
  fail(ErrorCode::UnsupportedModel, "the model's input has shape ", dims,
       ", which is not an image of 1 or 3 channels. Only image classifiers can be attacked.");
}

/// Hugging Face's exporter leaves even the channels open. The first convolution's weights tell.
int channelsOfFirstConv(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (node.type != "Conv" || node.inputs.size() < 2 || node.inputs[1] == kNone) continue;
    const Shape dims = storedDims(graph.slots[node.inputs[1]].stored);
    return dims.size() > 1 && dims[1] == 1 ? 1 : 3;
  }
  return 3;
}

Arrangement arrangeFlat(const Graph& graph, const Shape& dims, const ImportOptions& options) {
  const int length = dims.back();
  // Each framework flattens its own layout.
  const bool channels_last = isFromKeras(graph);
  for (const int channels : {1, 3}) {
    const int side = static_cast<int>(std::sqrt(std::max(length, 0) / channels));
    const int width = options.width > 0 ? options.width : side;
    const int height = options.height > 0 ? options.height : side;
    if (length % channels == 0 && int64_t{width} * height == length / channels) {
      return {dims.size() == 2 ? dims[0] : 1, height, width, channels, channels_last};
    }
  }
  fail(ErrorCode::InvalidOption, "the model takes a flat input of shape ", dims,
       ". Give an inputSize whose width × height is that length, or a third of it for colour.");
}

Arrangement arrange(const Graph& graph, const Shape& dims, const ImportOptions& options) {
  if (dims.size() == 1 || dims.size() == 2) return arrangeFlat(graph, dims, options);
  if (dims.size() == 3) {
    if (dims[0] == 3) return {1, dims[1], dims[2], 3, false};
    if (dims[0] > 1 && isChannelCount(dims[2])) return {1, dims[0], dims[1], dims[2], true};
    return {dims[0], dims[1], dims[2], 1, true};
  }
  if (dims.size() == 4) {
    if (isChannelCount(dims[1])) return {dims[0], dims[2], dims[3], dims[1], false};
    if (isChannelCount(dims[3])) return {dims[0], dims[1], dims[2], dims[3], true};
    if (dims[1] == kOpen) return {dims[0], dims[2], dims[3], channelsOfFirstConv(graph), false};
  }
  failNotAnImage(dims);
}

void settleSize(Arrangement& image, const Shape& dims, const ImportOptions& options) {
  if (image.width == kOpen && options.width > 0) image.width = options.width;
  if (image.height == kOpen && options.height > 0) image.height = options.height;
  if (image.width == kOpen || image.height == kOpen) {
    fail(ErrorCode::InvalidOption, "the model leaves its image size open (input shape ", dims,
         "). Give inputSize: the size that it was trained on, such as 224.");
  }
  if ((options.width > 0 && options.width != image.width) || (options.height > 0 && options.height != image.height)) {
    fail(ErrorCode::InvalidOption, "inputSize is ", options.width, "×", options.height, ", but the model is fixed at ",
         image.width, "×", image.height, ". Leave inputSize out.");
  }
}

/// The shape of the graph's input for one image.
Shape settledDims(const Arrangement& image, const Shape& declared) {
  if (declared.size() <= 2) return declared.size() == 1 ? declared : Shape{1, declared[1]};
  Shape dims{image.height, image.width};
  const bool has_batch = declared.size() == 4 || declared[0] <= 1 || image.batch > 1;
  if (declared.size() == 4 || !has_batch) dims.insert(image.channels_last ? dims.end() : dims.begin(), image.channels);
  if (has_batch) dims.insert(dims.begin(), 1);
  return dims;
}

Value normalise(const Value& pixels, const ImportOptions& options) {
  const int channels = pixels.shape()[3];
  const auto at = [&](const std::vector<float>& values, int channel) {
    if (values.size() != 1 && values.size() != static_cast<size_t>(channels)) {
      fail(ErrorCode::InvalidOption, "normalize has ", values.size(), " values, but the model's images have ", channels,
           channels == 1 ? " channel" : " channels", ". Give one mean and std, or one for each channel.");
    }
    return values[channel % values.size()];
  };
  Buffer means(channels);
  Buffer scales(channels);
  bool shifts = false;
  bool stretches = false;
  for (int channel = 0; channel < channels; ++channel) {
    means[channel] = at(options.mean, channel);
    scales[channel] = 1 / at(options.deviation, channel);
    shifts = shifts || means[channel] != 0;
    stretches = stretches || scales[channel] != 1;
  }
  const Value centred = shifts ? pixels - Value::constant({channels}, std::move(means)) : pixels;
  return stretches ? centred * Value::constant({channels}, std::move(scales)) : centred;
}

}  // namespace

Port imagePort(const Graph& graph) {
  if (graph.inputs.size() == 1) return graph.inputs[0];
  // Keras's exporter turns the statistics of a Normalization layer into inputs, and drops their values.
  fail(ErrorCode::UnsupportedModel, "the model has ", graph.inputs.size(), " inputs (", namesOf(graph, graph.inputs),
       "). ",
       isFromKeras(graph) ? "If the others belong to a Normalization layer, export a SavedModel and convert that with "
                            "python -m tf2onnx.convert --saved-model."
                          : "Export it with the image as its only input, and with its weights.");
}

ImageInput imageInput(const Graph& graph, const Port& input, const ImportOptions& options) {
  const Shape declared = declaredDims(input);
  const int64_t type = fieldOf(input.type, port_field::kElementType).number();
  if (!element_type::isReal(type) && type != element_type::kUint8) {
    fail(ErrorCode::UnsupportedModel,
         "the model's input holds neither floats nor bytes, so it is not an image. Only image classifiers can be "
         "attacked.");
  }
  Arrangement image = arrange(graph, declared, options);
  settleSize(image, declared, options);
  const Value pixels = Value::input({1, image.height, image.width, image.channels});
  const Tensor tensor =
      Tensor::laidOut(normalise(pixels, options), image.channels_last ? firstAxes(4) : Layout{0, 2, 3, 1});
  return {pixels, tensor.reshaped(settledDims(image, declared)), image.batch};
}

}  // namespace fgsm::onnx
