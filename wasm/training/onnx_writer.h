#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tensor/shape.h"

namespace fgsm {

/// Writes the protobuf messages of an ONNX file, opset 17. It knows no particular operator.
class OnnxWriter {
 public:
  using Names = std::vector<std::string>;
  struct Attribute {
    const char* name;
    std::vector<int> values;
    bool is_list = true;
  };

  static constexpr const char* kInput = "image";

  // Each of these gives the name of the tensor that it adds.
  std::string floats(const Shape& shape, std::span<const float> values);
  std::string integers(const std::vector<int>& values);
  std::string node(const char* type, const Names& inputs, const std::vector<Attribute>& attributes = {});

  /// The file, whose output is the last node's. With `any_batch`, the shapes' first axis is left open.
  std::string finish(const Shape& input, const Shape& output, bool any_batch, std::string_view metadata);

 private:
  struct Node {
    /// The message, less its output.
    std::string message;
    std::string output;
  };

  std::string initializer(const Shape& shape, int type, std::span<const std::byte> bytes);

  std::string graph_;
  std::vector<Node> nodes_;
  int initializers_ = 0;
};

}  // namespace fgsm
