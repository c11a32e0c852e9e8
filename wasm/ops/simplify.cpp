#include "ops/simplify.h"

#include <algorithm>

#include "ops/binary.h"
#include "ops/clamp.h"
#include "ops/conv.h"
#include "ops/max_pool.h"
#include "ops/reshape.h"
#include "ops/slice.h"
#include "ops/unary.h"

namespace fgsm {

namespace {

/// Rebuilds a graph, replacing patterns of operators. The rules see old values and their rebuilt inputs.
class Simplifier {
 public:
  explicit Simplifier(const Value& output)
      : order_(topologicalOrder({output})), uses_(countUses(order_)), pooled_(order_.size()) {
    for (size_t i = order_.size(); i-- > 0;) {
      if (pooled_[i] == 0 && order_[i].as<MaxPool>() == nullptr) continue;
      for (const Value& input : order_[i].inputs()) pooled_[positionIn(order_, input)] = 1;
    }
  }

  Value visit(const Value& old, const Values& inputs) const {
    if (const auto* op = old.as<Conv>()) return absorbPadding(old, inputs, op->options);
    if (const auto* op = old.as<MaxPool>()) return poolBeforeClamping(old, inputs[0], op->window);
    const auto* op = old.as<Binary>();
    for (size_t side = 0; op != nullptr && side < 2; ++side) {
      const Value& x = inputs[side];
      const Value& other = inputs[1 - side];
      const auto* curve = other.as<Unary>();
      if (op->kind == Arithmetic::Mul && curve != nullptr && curve->curve == Curve::Sigmoid && other.inputs()[0] == x) {
        return unary(Curve::Silu, x);
      }
      const bool commutes = op->kind == Arithmetic::Add || op->kind == Arithmetic::Mul;
      if (other.isConstant() && x.shape() == old.shape() && (side == 0 || commutes) && usedOnce(old.inputs()[side])) {
        return foldIntoConv(op->kind, x, other);
      }
    }
    return {};
  }

 private:
  /// Whether one operator alone reads this old value, and whatever it is a reshape of.
  bool usedOnce(const Value& old) const {
    const bool once = uses_[positionIn(order_, old)] == 1;
    return once && (old.as<Reshape>() == nullptr || uses_[positionIn(order_, old.inputs()[0])] == 1);
  }

  Value absorbPadding(const Value& old, const Values& inputs, ConvOptions options) const {
    options.keeps_ties = pooled_[positionIn(order_, old)] != 0;
    Value images = inputs[0];
    while (const auto* padding = images.as<Embed>()) {
      const Section& section = padding->section;
      if (section.axis != 1 && section.axis != 2) break;
      Slide& slide = section.axis == 1 ? options.window.rows : options.window.columns;
      slide.before += section.start;
      slide.after += padding->extent - section.start - section.count;
      images = images.inputs()[0];
    }
    return conv(images, inputs[1], inputs[2], options);
  }

  /// The same values and gradients, with a mask the size of the pooled image.
  Value poolBeforeClamping(const Value& old, const Value& images, const Window& window) const {
    const auto* clamped = images.as<Clamp>();
    if (clamped == nullptr || !usedOnce(old.inputs()[0])) return {};
    return clamp(maxPool(images.inputs()[0], window), clamped->bounds);
  }

  static Value foldIntoConv(Arithmetic kind, const Value& x, const Value& constant) {
    const Value& source = x.as<Reshape>() != nullptr ? x.inputs()[0] : x;
    const auto* op = source.as<Conv>();
    const bool shifts = kind == Arithmetic::Add || kind == Arithmetic::Sub;
    const bool scales = kind == Arithmetic::Mul || kind == Arithmetic::Div;
    if (op == nullptr || !(shifts || scales)) return {};
    const Values& inputs = source.inputs();
    const int count = static_cast<int>(constant.size());
    const bool per_channel = count == 1 || (count == source.shape().back() && count == constant.shape().back());
    if (!per_channel || !inputs[1].isConstant() || !inputs[2].isConstant()) return {};
    const Value weights = scales ? binary(kind, inputs[1], reshape(constant, {count, 1, 1, 1})) : inputs[1];
    const Value bias = binary(kind, inputs[2], reshape(constant, {count}));
    return reshape(conv(inputs[0], weights, bias, op->options), x.shape());
  }

  Values order_;
  std::vector<size_t> uses_;
  /// Whether a max-pool lies downstream.
  std::vector<char> pooled_;
};

}  // namespace

Value simplify(const Value& output) {
  const Simplifier simplifier(output);
  return rewrite(output, [&](const Value& old, const Values& inputs) { return simplifier.visit(old, inputs); });
}

}  // namespace fgsm
