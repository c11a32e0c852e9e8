#pragma once

#include <string_view>

#include "onnx/budget.h"
#include "onnx/graph.h"
#include "onnx/import.h"
#include "onnx/integer_codes.h"

namespace fgsm::onnx {

/// What the nodes of one import share.
struct Context {
  const Graph& graph;
  const std::vector<ExternalFile>& files;
  Budget budget;
  IntegerCodes codes;
  /// The batch size that the file fixes, which its constant shapes may repeat. The graph is built for one image.
  int declared_batch = 1;
  bool for_training = false;
  /// A sequence of tensors passes through the graph as its index here.
  std::vector<std::vector<Tensor>> sequences;
};

/// One node as its operator's lowering sees it. Every accessor checks what it returns.
class Call {
 public:
  Call(Context& context, const Node& node, std::vector<Tensor>& tensors, int variant)
      : context(context), variant(variant), node_(node), tensors_(tensors) {}

  int opset() const { return context.graph.opset; }
  size_t inputCount() const { return node_.inputs.size(); }
  size_t outputCount() const { return node_.outputs.size(); }

  bool has(size_t input) const { return input < inputCount() && node_.inputs[input] != kNone; }
  Tensor& input(size_t index) const;
  /// An input that must hold floats.
  Tensor& real(size_t index) const;
  /// An input that must be a constant and hold integers.
  Integers integers(size_t index) const { return context.codes.integers(input(index)); }

  /// The AttributeProto, or nothing.
  std::string_view attribute(const char* name) const { return attributeOf(node_, name); }
  int integer(const char* name, int fallback) const;
  bool flag(const char* name, bool fallback = false) const { return integer(name, fallback ? 1 : 0) != 0; }
  std::string_view text(const char* name, const char* fallback) const;
  /// Later opsets turned many attributes into inputs. These two take the attribute, or else input `index`.
  float number(const char* name, float fallback, size_t index = SIZE_MAX) const;
  Integers list(const char* name, size_t index = SIZE_MAX) const;
  std::vector<float> numbers(const char* name, size_t index = SIZE_MAX) const;

  Context& context;
  /// Tells apart the operators that share a lowering.
  const int variant;
  /// Outputs after the first, which the lowering returns.
  std::vector<Tensor> further_outputs;

 private:
  const Node& node_;
  std::vector<Tensor>& tensors_;
};

/// Counts a negative axis from the end.
int checkedAxis(int64_t axis, int rank);
/// Also refuses repeats.
Axes checkedAxes(const Integers& axes, int rank);

/// Fails with "expected ..., got shape ..." unless `holds`.
void expect(bool holds, const char* expected, const Tensor& got);
/// Fails with "expected ..." unless `holds`.
void expect(bool holds, const char* expected);
/// Fails because `what` is valid ONNX that is not supported.
[[noreturn]] void refuse(std::string_view what);

}  // namespace fgsm::onnx
