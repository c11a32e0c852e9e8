#include "training/trainable.h"

#include <algorithm>

#include "ops/conv.h"
#include "tensor/error.h"
#include "training/batching.h"

namespace fgsm {

void checkParameterCount(uint64_t count) {
  constexpr uint64_t kMost = 50'000'000;
  if (count > kMost) fail(ErrorCode::TooLarge, "Training takes at most ", kMost, " parameters. Use a smaller model.");
}

Trainable::Trainable(const Value& pixels, const Value& logits)
    : graph_{.pixels = pixels}, largest_part_(largestPart(logits)) {
  uint64_t count = 0;
  graph_.logits = rewrite(logits, [&](const Value& old, const Values& inputs) -> Value {
    const auto* op = old.as<Conv>();
    if (op == nullptr || op->options.fixed || !inputs[1].isConstant() || !inputs[2].isConstant()) return {};
    checkParameterCount(count += inputs[1].size() + inputs[2].size());
    layers_.push_back({inputs[1].shape(), Buffer(inputs[1].data()), Buffer(inputs[2].data())});
    const Value weights = Value::input(inputs[1].shape());
    const Value bias = Value::input(inputs[2].shape());
    graph_.parameters.insert(graph_.parameters.end(), {weights, bias});
    return old.withInputs({inputs[0], weights, bias});
  });
  if (layers_.empty()) {
    fail(ErrorCode::UnsupportedModel, "This model has no convolution or dense layer, so there is nothing to train.");
  }
}

Trainable::Graph Trainable::batched(int count) const {
  Shape shape = imageShape();
  shape[0] = count;
  const Value pixels = Value::input(shape);
  const auto widen = [&](const Value& old, const Values&) { return old == graph_.pixels ? pixels : Value(); };
  return {pixels, graph_.parameters, rewrite(graph_.logits, widen)};
}

Value Trainable::snapshot() const {
  return rewrite(graph_.logits, [&](const Value& old, const Values&) -> Value {
    const size_t index = std::ranges::find(graph_.parameters, old) - graph_.parameters.begin();
    if (index == graph_.parameters.size()) return {};
    const Layer& layer = layers_[index / 2];
    return Value::constant(old.shape(), Buffer(std::span<const float>(index % 2 == 0 ? layer.weights : layer.bias)));
  });
}

}  // namespace fgsm
