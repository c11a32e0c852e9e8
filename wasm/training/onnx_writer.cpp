#include "training/onnx_writer.h"

#include <protozero/pbf_writer.hpp>

#include "tensor/error.h"

namespace fgsm {
namespace {

using protozero::pbf_writer;

// Field numbers and enumerations of onnx.proto.
namespace model {
constexpr int kIrVersion = 1, kProducer = 2, kGraph = 7, kOpsets = 8, kMetadata = 14;
}
namespace graph {
constexpr int kNodes = 1, kName = 2, kInitializers = 5, kInputs = 11, kOutputs = 12;
}
namespace node_field {
constexpr int kInputs = 1, kOutputs = 2, kType = 4, kAttributes = 5;
}
namespace attribute {
constexpr int kName = 1, kInteger = 3, kIntegers = 8, kType = 20;
constexpr int kIntegerType = 2, kIntegersType = 7;
}  // namespace attribute
namespace tensor {
constexpr int kDimensions = 1, kType = 2, kName = 8, kRawData = 9;
constexpr int kFloatType = 1, kInt64Type = 7;
}  // namespace tensor

constexpr int kIrVersion = 8;
constexpr int kOpset = 17;
constexpr const char* kOutput = "logits";

/// A ValueInfoProto { name = 1, type = 2 { tensor_type = 1 { elem_type = 1, shape = 2 { dim = 1 } } } }.
void describe(pbf_writer info, const char* name, const Shape& shape, bool any_batch) {
  info.add_string(1, name);
  pbf_writer type(info, 2);
  pbf_writer tensor_type(type, 1);
  tensor_type.add_int32(1, tensor::kFloatType);
  pbf_writer dimensions(tensor_type, 2);
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    pbf_writer dimension(dimensions, 1);
    axis == 0 && any_batch ? dimension.add_string(2, "batch") : dimension.add_int64(1, shape[axis]);
  }
}

}  // namespace

std::string OnnxWriter::initializer(const Shape& shape, int type, std::span<const std::byte> bytes) {
  std::string name = join("constant_", ++initializers_);
  pbf_writer parent(graph_);
  pbf_writer message(parent, graph::kInitializers);
  for (const int extent : shape) message.add_int64(tensor::kDimensions, extent);
  message.add_int32(tensor::kType, type);
  message.add_string(tensor::kName, name);
  message.add_bytes(tensor::kRawData, reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return name;
}

std::string OnnxWriter::floats(const Shape& shape, std::span<const float> values) {
  return initializer(shape, tensor::kFloatType, std::as_bytes(values));
}

std::string OnnxWriter::integers(const std::vector<int>& values) {
  const std::vector<int64_t> wide(values.begin(), values.end());
  return initializer({static_cast<int>(wide.size())}, tensor::kInt64Type, std::as_bytes(std::span(wide)));
}

std::string OnnxWriter::node(const char* type, const Names& inputs, const std::vector<Attribute>& attributes) {
  Node& added = nodes_.emplace_back();
  added.output = join(type, "_", nodes_.size());
  pbf_writer message(added.message);
  for (const std::string& input : inputs) message.add_string(node_field::kInputs, input);
  message.add_string(node_field::kType, type);
  for (const auto& [name, values, is_list] : attributes) {
    pbf_writer field(message, node_field::kAttributes);
    field.add_string(attribute::kName, name);
    for (const int value : values) field.add_int64(is_list ? attribute::kIntegers : attribute::kInteger, value);
    field.add_int32(attribute::kType, is_list ? attribute::kIntegersType : attribute::kIntegerType);
  }
  return added.output;
}

std::string OnnxWriter::finish(const Shape& input, const Shape& output, bool any_batch, std::string_view metadata) {
  pbf_writer body(graph_);
  nodes_.back().output = kOutput;
  for (auto& [message, name] : nodes_) {
    pbf_writer(message).add_string(node_field::kOutputs, name);
    body.add_message(graph::kNodes, message);
  }
  body.add_string(graph::kName, "classifier");
  describe({body, graph::kInputs}, kInput, input, any_batch);
  describe({body, graph::kOutputs}, kOutput, output, any_batch);

  std::string file;
  file.reserve(graph_.size() + metadata.size() + 100);
  pbf_writer root(file);
  root.add_int64(model::kIrVersion, kIrVersion);
  root.add_string(model::kProducer, "fgsm-wasm");
  root.add_message(model::kGraph, graph_);
  pbf_writer(root, model::kOpsets).add_int64(2, kOpset);
  {
    pbf_writer entry(root, model::kMetadata);
    entry.add_string(1, "fgsm-wasm");
    entry.add_string(2, metadata.data(), metadata.size());
  }
  return file;
}

}  // namespace fgsm
