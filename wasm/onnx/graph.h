#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fgsm::onnx {

inline constexpr size_t kMaxNodes = 50'000;
inline constexpr int kOldestOpset = 7;
/// Stands for an optional input or output that is left out, and for no node.
inline constexpr int kNone = -1;

/// A named tensor: a node's output, a stored tensor or an input of the graph.
struct Slot {
  std::string_view name;
  int producer = kNone;
  /// The TensorProto, if the file holds the value.
  std::string_view stored;
};

struct Node {
  std::string_view type;
  /// Empty for ONNX's own operators.
  std::string_view domain;
  /// The NodeProto, from which the name and attributes are read when needed.
  std::string_view message;
  /// Slots. An `If` has its condition, then the results of its then-branch, then those of its else-branch.
  std::vector<int> inputs;
  std::vector<int> outputs;
};

/// An input or output of the graph.
struct Port {
  int slot;
  /// The TypeProto.Tensor.
  std::string_view type;
};

/// A model's structure with every name resolved, and the branches of its `If` nodes merged in. It points into the file.
struct Graph {
  int opset = 0;
  std::string_view producer;
  std::string_view metadata;
  std::vector<Slot> slots;
  std::vector<Node> nodes;
  /// Without those that have a stored value.
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

Graph readGraph(std::string_view bytes);

/// For a message.
std::string namesOf(const Graph& graph, const std::vector<Port>& ports);

/// The node's AttributeProto of that name, or nothing.
std::string_view attributeOf(const Node& node, std::string_view name);

}  // namespace fgsm::onnx
