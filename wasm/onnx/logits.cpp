#include "onnx/logits.h"

#include <algorithm>

#include "onnx/fields.h"
#include "onnx/schema.h"
#include "ops/binary.h"
#include "ops/reshape.h"
#include "ops/sum.h"
#include "ops/unary.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

constexpr const char* kOnlyClassifiers =
    "It looks like a detector, a segmenter or a backbone. Only image classifiers can be attacked: export one whose "
    "single output is a score for each class.";

// Each matcher passes "no value" on, so that they nest.

Value unshaped(Value x) {
  while (x && x.as<Reshape>() != nullptr) x = Value(x.inputs()[0]);
  return x;
}

Value argumentOf(Curve curve, const Value& x) {
  const Unary* op = x ? x.as<Unary>() : nullptr;
  return op != nullptr && op->curve == curve ? unshaped(x.inputs()[0]) : Value();
}

Value operandOf(Arithmetic kind, const Value& x, size_t index) {
  const Binary* op = x ? x.as<Binary>() : nullptr;
  if (op == nullptr || op->kind != kind) return {};
  const Value& operand = x.inputs()[index];
  // The engine may write out a total or a maximum in full.
  return unshaped(index == 1 && operand.as<Repeat>() != nullptr ? operand.inputs()[0] : operand);
}

/// z, if x is sum(exp(z)).
Value exponentOfTotal(const Value& x) {
  return x && x.size() == 1 && x.as<Sum>() != nullptr ? argumentOf(Curve::Exp, unshaped(x.inputs()[0])) : Value();
}

/// z, if x is exp(z) / sum(exp(z)).
Value beforeSoftmax(const Value& x) {
  const Value z = argumentOf(Curve::Exp, operandOf(Arithmetic::Div, x, 0));
  return z == exponentOfTotal(operandOf(Arithmetic::Div, x, 1)) ? z : Value();
}

/// z, if x is z − log(sum(exp(z))).
Value beforeLogSoftmax(const Value& x) {
  const Value z = operandOf(Arithmetic::Sub, x, 0);
  return z == exponentOfTotal(argumentOf(Curve::Log, operandOf(Arithmetic::Sub, x, 1))) ? z : Value();
}

Value beforeProbabilities(const Value& x) {
  if (const Value z = argumentOf(Curve::Sigmoid, x)) return z;
  for (const Value& z : {beforeSoftmax(x), beforeSoftmax(argumentOf(Curve::Log, x)), beforeLogSoftmax(x)}) {
    if (!z) continue;
    // A softmax subtracts the maximum first.
    const Value shift = operandOf(Arithmetic::Sub, z, 1);
    return shift && shift.size() == 1 && !shift.isConstant() ? operandOf(Arithmetic::Sub, z, 0) : z;
  }
  return x;
}

}  // namespace

int scoresOutput(const Graph& graph) {
  if (graph.outputs.empty()) failCorrupt("its graph has no output");
  if (graph.outputs.size() == 1) return graph.outputs[0].slot;
  // Beside the scores there may be the winning index, or features.
  std::vector<int> reals;
  for (const Port& output : graph.outputs) {
    if (element_type::isReal(fieldOf(output.type, port_field::kElementType).number())) reals.push_back(output.slot);
  }
  if (reals.size() == 1) return reals[0];
  for (const char* start : {"logit", "prob"}) {
    for (const int slot : reals) {
      if (graph.slots[slot].name.starts_with(start)) return slot;
    }
  }
  fail(ErrorCode::UnsupportedModel, "the model has ", graph.outputs.size(), " outputs (", namesOf(graph, graph.outputs),
       "), and none is named \"logits\". ", kOnlyClassifiers);
}

Value logitsOf(const Tensor& scores) {
  const int classes = static_cast<int>(scores.size());
  const Shape& dims = scores.dims();
  if (classes == 0 || (classes > 1 && std::ranges::find(dims, classes) == dims.end())) {
    fail(ErrorCode::UnsupportedModel, "the model's output has shape ", dims, ". ", kOnlyClassifiers);
  }
  if (scores.kind() != Kind::Real || scores.isConstant()) {
    fail(ErrorCode::UnsupportedModel,
         "the model's output is not a score that depends on the image. Export it with its logits as the output.");
  }
  const Value logits = beforeProbabilities(unshaped(scores.stored()));
  return scores.withStored(logits, Kind::Real).reshaped({1, classes}).as({0, 1});
}

}  // namespace fgsm::onnx
