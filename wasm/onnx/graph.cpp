#include "onnx/graph.h"

#include <algorithm>
#include <map>

#include "onnx/fields.h"
#include "onnx/import.h"
#include "onnx/other_formats.h"
#include "onnx/schema.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

constexpr size_t kMaxNames = 20 * kMaxNodes;
constexpr int kMaxNesting = 8;

bool isStandard(std::string_view domain) { return domain.empty() || domain == "ai.onnx"; }

/// Reads one GraphProto into the graph. A branch of an `If` has a scope of its own and sees the names around it.
class Scope {
 public:
  Scope(Graph& graph, size_t& names_read, const Scope* outer)
      : graph_(graph), names_read_(names_read), outer_(outer), nesting_(outer != nullptr ? outer->nesting_ + 1 : 0) {}

  /// Returns the outputs.
  std::vector<Port> read(std::string_view message) {
    if (nesting_ > kMaxNesting) fail(ErrorCode::TooLarge, "If nodes are nested over ", kMaxNesting, " deep.");
    const size_t first = graph_.nodes.size();
    for (Fields field(message); field.next();) {
      if (field.tag() == graph_field::kNode) addNode(field.bytes());
      if (field.tag() == graph_field::kInitializer) {
        define({.name = fieldOf(field.bytes(), tensor_field::kName).bytes(), .stored = field.bytes()});
      }
      if (field.tag() == graph_field::kSparseInitializer) {
        fail(ErrorCode::UnsupportedModel, "the model has sparse weights. Export it with dense ones.");
      }
    }
    for (Fields field(message); outer_ == nullptr && field.find(graph_field::kInput);) {
      const std::string_view name = fieldOf(field.bytes(), port_field::kName).bytes();
      if (slots_.contains(name)) continue;
      define({.name = name});
      graph_.inputs.push_back(port(field.bytes()));
    }
    const size_t last = graph_.nodes.size();
    for (size_t node = first; node < last; ++node) connect(node);
    std::vector<Port> outputs;
    for (Fields field(message); field.find(graph_field::kOutput);) outputs.push_back(port(field.bytes()));
    return outputs;
  }

 private:
  void countName() {
    if (++names_read_ > kMaxNames) fail(ErrorCode::TooLarge, "the model names tensors over ", kMaxNames, " times.");
  }

  int define(const Slot& slot) {
    countName();
    if (slot.name.empty()) return kNone;
    const int index = static_cast<int>(graph_.slots.size());
    if (!slots_.emplace(slot.name, index).second) failCorrupt(join("two tensors are named ", quoted(slot.name)));
    graph_.slots.push_back(slot);
    return index;
  }

  int resolve(std::string_view name) {
    countName();
    for (const Scope* scope = this; scope != nullptr; scope = scope->outer_) {
      if (const auto found = scope->slots_.find(name); found != scope->slots_.end()) return found->second;
    }
    failCorrupt(join("nothing produces the tensor ", quoted(name)));
  }

  Port port(std::string_view message) {
    return {resolve(fieldOf(message, port_field::kName).bytes()),
            fieldOf(fieldOf(message, port_field::kType).bytes(), port_field::kTensorType).bytes()};
  }

  void addNode(std::string_view message) {
    if (graph_.nodes.size() == kMaxNodes) {
      fail(ErrorCode::TooLarge, "the model is over the limit of ", kMaxNodes, " nodes. Use a smaller one.");
    }
    Node node{.message = message};
    for (Fields field(message); field.next();) {
      if (field.tag() == node_field::kType) node.type = field.bytes();
      if (field.tag() == node_field::kDomain && !isStandard(field.bytes())) node.domain = field.bytes();
      if (field.tag() == node_field::kOutput) {
        node.outputs.push_back(define({.name = field.bytes(), .producer = static_cast<int>(graph_.nodes.size())}));
      }
    }
    graph_.nodes.push_back(std::move(node));
  }

  void connect(size_t index) {
    // A copy, because reading a branch adds nodes.
    Node node = graph_.nodes[index];
    for (Fields field(node.message); field.find(node_field::kInput);) {
      if (field.bytes().empty()) countName();
      node.inputs.push_back(field.bytes().empty() ? kNone : resolve(field.bytes()));
    }
    if (node.type == "If") {
      node.inputs.resize(1, kNone);
      for (const char* name : {"then_branch", "else_branch"}) {
        const std::string_view branch = fieldOf(attributeOf(node, name), attribute_field::kGraph).bytes();
        const std::vector<Port> results = Scope(graph_, names_read_, this).read(branch);
        if (results.size() != node.outputs.size()) failCorrupt("an If node and its branch differ in their outputs");
        for (const Port& result : results) node.inputs.push_back(result.slot);
      }
    }
    graph_.nodes[index] = std::move(node);
  }

  Graph& graph_;
  size_t& names_read_;
  const Scope* outer_;
  int nesting_;
  std::map<std::string_view, int> slots_;
};

/// Fills in what lies around the GraphProto, and returns that.
std::string_view readEnvelope(std::string_view bytes, Graph& graph) {
  std::string_view message;
  for (Fields field(bytes); field.next();) {
    const std::string_view part = field.bytes();
    if (field.tag() == model_field::kGraph) message = part;
    if (field.tag() == model_field::kProducer) graph.producer = part;
    if (field.tag() == model_field::kOpset && isStandard(fieldOf(part, opset_field::kDomain).bytes())) {
      graph.opset = static_cast<int>(std::clamp<int64_t>(fieldOf(part, opset_field::kVersion).number(), 0, INT32_MAX));
    }
    if (field.tag() == model_field::kMetadata && fieldOf(part, entry_field::kKey).bytes() == "fgsm-wasm") {
      graph.metadata = fieldOf(part, entry_field::kValue).bytes();
    }
  }
  if (message.empty()) failCorrupt("it holds no graph");
  if (graph.opset == 0) failCorrupt("it names no version of the standard operators");
  return message;
}

}  // namespace

Graph readGraph(std::string_view bytes) {
  if (bytes.size() > kMaxFileBytes) fail(ErrorCode::TooLarge, "the model is over the limit of 1 GiB.");
  Graph graph;
  std::string_view message;
  try {
    message = readEnvelope(bytes, graph);
  } catch (const Error&) {
    refuseOtherFormats(bytes);
    throw;
  }
  if (graph.opset < kOldestOpset) {
    fail(ErrorCode::UnsupportedModel, "the model uses opset ", graph.opset, ", and the oldest supported is ",
         kOldestOpset, ". Export it again, or upgrade it with onnx.version_converter.");
  }
  size_t names_read = 0;
  graph.outputs = Scope(graph, names_read, nullptr).read(message);
  return graph;
}

std::string namesOf(const Graph& graph, const std::vector<Port>& ports) {
  constexpr size_t kLongest = 300;
  std::string names;
  for (const Port& port : ports) {
    if (names.size() > kLongest) return names + ", …";
    names += join(names.empty() ? "" : ", ", quoted(graph.slots[port.slot].name));
  }
  return names;
}

std::string_view attributeOf(const Node& node, std::string_view name) {
  for (Fields field(node.message); field.find(node_field::kAttribute);) {
    if (fieldOf(field.bytes(), attribute_field::kName).bytes() == name) return field.bytes();
  }
  return {};
}

}  // namespace fgsm::onnx
