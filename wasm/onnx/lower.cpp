#include "onnx/lower.h"

#include "onnx/fields.h"
#include "onnx/operators/table.h"
#include "onnx/schema.h"
#include "onnx/stored_tensor.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// Visits each node that a slot needs, after the nodes that it needs in turn. It does not recurse, as graphs are deep.
class Walk {
 public:
  explicit Walk(const Graph& graph) : graph_(graph) {}
  virtual ~Walk() = default;

  void from(int output) {
    enum : uint8_t { kNew, kOpen, kDone };
    std::vector<int> states(graph_.nodes.size(), kNew);
    std::vector<int> inputs_seen(graph_.nodes.size());
    std::vector<int> path;
    const auto enter = [&](int slot) {
      const int node = slot == kNone ? kNone : graph_.slots[slot].producer;
      if (node == kNone || states[node] == kDone) return;
      if (states[node] == kOpen) failCorrupt(join("its graph has a cycle through ", quoted(graph_.slots[slot].name)));
      states[node] = kOpen;
      path.push_back(node);
    };
    for (enter(output); !path.empty();) {
      const Node& node = graph_.nodes[path.back()];
      if (const size_t input = inputs_seen[path.back()]++; input < node.inputs.size()) {
        if (needs(node, input)) enter(node.inputs[input]);
      } else {
        visit(node);
        states[path.back()] = kDone;
        path.pop_back();
      }
    }
  }

 protected:
  /// Asked after the node's earlier inputs have been visited.
  virtual bool needs(const Node& node, size_t input) = 0;
  virtual void visit(const Node& node) = 0;

  const Graph& graph_;
};

class SupportCheck final : public Walk {
 public:
  using Walk::Walk;

  void report() const {
    if (unsupported_.empty()) return;
    const auto uses = [&](const char* part) { return unsupported_.find(part) != std::string::npos; };
    const char* remedy = "Export the model without them: docs/your-own-model.md lists the supported ones.";
    if (custom_) remedy = "Export the model with standard operators only, with functions inlined and no optimiser.";
    if (uses("Quantize") || uses("QLinear") || uses("Integer")) {
      remedy = "Quantised activations have no gradient: load the float model that this one was made from.";
    }
    if (uses("PartitionedCall")) {
      remedy = "tf2onnx left a grouped convolution out. Call tf.config.run_functions_eagerly(True) and export again.";
    }
    if (uses("NonMaxSuppression") || uses("RoiAlign")) {
      remedy = "This looks like an object detector. Only image classifiers can be attacked.";
    }
    fail(ErrorCode::UnsupportedModel, "the model uses operators that are not supported: ", unsupported_, ". ", remedy);
  }

 private:
  bool needs(const Node& /*node*/, size_t /*input*/) override { return true; }

  void visit(const Node& node) override {
    // Room for every operator that ONNX has.
    constexpr size_t kLongestList = 4000;
    if (node.domain.empty() && findOperator(node.type) != nullptr) return;
    custom_ = custom_ || !node.domain.empty();
    const std::string name = quoted(join(node.domain, node.domain.empty() ? "" : ".", node.type));
    if (unsupported_.size() > kLongestList || unsupported_.find(name) != std::string::npos) return;
    unsupported_ += join(unsupported_.empty() ? "" : ", ", name);
  }

  std::string unsupported_;
  bool custom_ = false;
};

/// Says where `error` arose.
[[noreturn]] void failAt(std::string_view type, std::string_view name, const Error& error) {
  const std::string_view cause = error.what();
  fail(error.code(), type, " ", quoted(name), ": ", cause, cause.ends_with('.') ? "" : ".");
}

class Lowering final : public Walk {
 public:
  Lowering(Context& context, int input, const Tensor& image)
      : Walk(context.graph), context_(context), tensors_(graph_.slots.size()), users_left_(graph_.slots.size()) {
    tensors_[input] = image;
    for (const Node& node : graph_.nodes) {
      for (const int slot : node.inputs) {
        if (slot != kNone) ++users_left_[slot];
      }
    }
  }

  /// Stored tensors are decoded when first needed and dropped after their last use, so that only the rearranged copy
  /// of each weight stays.
  Tensor& fetch(int slot) {
    if (tensors_[slot]) return tensors_[slot];
    const Slot& source = graph_.slots[slot];
    try {
      if (source.stored.empty()) refuse(join("this output of ", graph_.nodes[source.producer].type));
      return tensors_[slot] = readTensor(source.stored, context_.files, context_.codes, context_.budget);
    } catch (const Error& error) {
      failAt("tensor", source.name, error);
    }
  }

 private:
  bool needs(const Node& node, size_t input) override {
    if (node.inputs[input] == kNone) return false;
    if (node.type != "If" || input == 0) return true;
    if (node.inputs[0] == kNone) return false;
    Tensor& condition = fetch(node.inputs[0]);
    if (!condition.isConstant() || condition.size() != 1) return false;
    return (condition.elements()[0] != 0) == (input <= node.outputs.size());
  }

  void visit(const Node& node) override {
    double constants_read = 0;
    for (size_t input = 0; input < node.inputs.size(); ++input) {
      if (!needs(node, input)) continue;
      const Tensor& tensor = fetch(node.inputs[input]);
      if (tensor.isConstant()) constants_read += static_cast<double>(tensor.size());
    }
    try {
      context_.budget.fold(constants_read);
      apply(node);
    } catch (const Error& error) {
      std::string_view name = fieldOf(node.message, node_field::kName).bytes();
      if (name.empty()) name = fieldOf(node.message, node_field::kOutput).bytes();
      failAt(node.type, name, error);
    }
    for (const int slot : node.inputs) {
      if (slot != kNone && --users_left_[slot] == 0) tensors_[slot] = {};
    }
  }

  void apply(const Node& node) {
    const Operator& found = *findOperator(node.type);
    Call call(context_, node, tensors_, found.variant);
    const Tensor first = found.lower(call);
    for (size_t output = 0; output < node.outputs.size() && output <= call.further_outputs.size(); ++output) {
      const Tensor& result = output == 0 ? first : call.further_outputs[output - 1];
      if (result.kind() == Kind::Integer && !result.isConstant()) refuse("an integer that depends on the image");
      if (node.outputs[output] != kNone) tensors_[node.outputs[output]] = result;
    }
  }

  Context& context_;
  std::vector<Tensor> tensors_;
  std::vector<int> users_left_;
};

}  // namespace

void checkNodes(const Graph& graph, int output) {
  SupportCheck check(graph);
  check.from(output);
  check.report();
}

Tensor lower(Context& context, int input, const Tensor& image, int output) {
  Lowering lowering(context, input, image);
  lowering.from(output);
  return lowering.fetch(output);
}

}  // namespace fgsm::onnx
