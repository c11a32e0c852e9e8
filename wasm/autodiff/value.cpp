#include "autodiff/value.h"

#include <algorithm>
#include <map>

#include "autodiff/op.h"

namespace fgsm {

struct Value::Node {
  size_t references = 1;
  uint64_t id = 0;
  Shape shape;
  size_t size = 0;
  std::shared_ptr<const Op> op;
  Values inputs;
  /// Shared between a constant and its reshapes.
  std::shared_ptr<const Buffer> data;
  Node* next_unused = nullptr;
};

Value::Value(Shape shape) {
  static uint64_t last_id = 0;
  const size_t size = elementCount(shape);
  node_ = new Node{.id = ++last_id, .shape = std::move(shape), .size = size};
}

Value::Value(const Value& other) noexcept : node_(other.node_) {
  if (node_ != nullptr) ++node_->references;
}

Value& Value::operator=(const Value& other) noexcept {
  Value copy = other;
  std::swap(node_, copy.node_);
  return *this;
}

// A loop, because recursion would overflow the stack on a long chain of operators.
Value::~Value() {
  Node* unused = nullptr;
  const auto release = [&unused](Value& value) {
    Node* node = std::exchange(value.node_, nullptr);
    if (node != nullptr && --node->references == 0) node->next_unused = std::exchange(unused, node);
  };
  release(*this);
  while (unused != nullptr) {
    const std::unique_ptr<Node> node(std::exchange(unused, unused->next_unused));
    for (Value& input : node->inputs) release(input);
  }
}

Value Value::input(Shape shape) { return Value(std::move(shape)); }

Value Value::constant(Shape shape, Buffer data) {
  const Value value(std::move(shape));
  if (data.size() != value.size()) {
    fail(ErrorCode::InvalidModel, "expected ", value.size(), " numbers for shape ", value.shape(), ", got ",
         data.size());
  }
  value.node_->data = std::make_shared<const Buffer>(std::move(data));
  return value;
}

Value Value::filled(Shape shape, float value) {
  Buffer data(elementCount(shape));
  std::ranges::fill(data, value);
  return constant(std::move(shape), std::move(data));
}

Value Value::apply(std::shared_ptr<const Op> op, Values inputs) {
  const Value result(op->shape(inputs));
  Node& node = *result.node_;
  node.op = std::move(op);
  node.inputs = std::move(inputs);
  if (!std::ranges::all_of(node.inputs, &Value::isConstant)) return result;

  if (const std::unique_ptr<Kernel> kernel = node.op->prepare(result, {})) {
    std::vector<const float*> operands;
    operands.reserve(node.inputs.size());
    for (const Value& input : node.inputs) operands.push_back(input.data().data());
    Buffer data(node.size);
    kernel->run(operands.data(), data.data(), {});
    node.data = std::make_shared<const Buffer>(std::move(data));
  } else {
    node.data = node.inputs[0].node_->data;
  }
  node.op.reset();
  node.inputs.clear();
  return result;
}

uint64_t Value::id() const { return node_->id; }
const Shape& Value::shape() const { return node_->shape; }
size_t Value::size() const { return node_->size; }
bool Value::isConstant() const { return node_->data != nullptr; }
std::span<const float> Value::data() const { return isConstant() ? *node_->data : std::span<const float>(); }
const Op* Value::op() const { return node_->op.get(); }
const Values& Value::inputs() const { return node_->inputs; }
Value Value::withInputs(Values inputs) const { return apply(node_->op, std::move(inputs)); }

Values topologicalOrder(const Values& outputs) {
  // Inputs have lower ids than their users, so taking the highest each time meets every value once.
  std::map<uint64_t, Value> pending;
  for (const Value& output : outputs) pending[output.id()] = output;
  Values order;
  while (!pending.empty()) {
    const auto last = std::prev(pending.end());
    order.push_back(last->second);
    pending.erase(last);
    for (const Value& input : order.back().inputs()) pending[input.id()] = input;
  }
  std::ranges::reverse(order);
  return order;
}

size_t positionIn(const Values& order, const Value& value) {
  return std::ranges::lower_bound(order, value.id(), {}, &Value::id) - order.begin();
}

Value rewrite(const Value& output, const std::function<Value(const Value& old, const Values& inputs)>& visit) {
  const Values order = topologicalOrder({output});
  std::vector<size_t> uses = countUses(order);
  Values rebuilt;
  for (const Value& old : order) {
    Values inputs;
    for (const Value& input : old.inputs()) {
      const size_t position = positionIn(order, input);
      inputs.push_back(rebuilt[position]);
      // Lets go of weights that a later step replaces.
      if (--uses[position] == 0) rebuilt[position] = {};
    }
    Value replacement = visit(old, inputs);
    // Operators are always made anew, so that ids keep the old order.
    if (!replacement) replacement = old.op() != nullptr ? old.withInputs(inputs) : old;
    rebuilt.push_back(replacement);
  }
  return rebuilt.back();
}

std::vector<size_t> countUses(const Values& order) {
  std::vector<size_t> uses(order.size());
  for (const Value& value : order) {
    for (const Value& input : value.inputs()) ++uses[positionIn(order, input)];
  }
  return uses;
}

}  // namespace fgsm
