#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

class Op;
class Value;
using Values = std::vector<Value>;

/// A node of the graph, shared by reference: an input, a constant or an operator's result. Always float32.
class Value {
 public:
  /// No value.
  Value() = default;
  Value(const Value& other) noexcept;
  Value& operator=(const Value& other) noexcept;
  ~Value();

  static Value input(Shape shape);
  static Value constant(Shape shape, Buffer data);
  static Value filled(Shape shape, float value);
  /// The result of `op`. If every input is a constant, so is the result: it is computed here and now.
  static Value apply(std::shared_ptr<const Op> op, Values inputs);

  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Value& other) const = default;

  /// Unique, and greater than that of every value this one is computed from.
  uint64_t id() const;
  const Shape& shape() const;
  size_t size() const;
  size_t rank() const { return shape().size(); }
  bool isConstant() const;
  /// A constant's elements; empty for other values.
  std::span<const float> data() const;
  /// Null for an input or a constant.
  const Op* op() const;
  const Values& inputs() const;
  /// The same operator applied to other inputs.
  Value withInputs(Values inputs) const;

  /// The operator if it is a `Kind`, else null.
  template <class Kind>
  const Kind* as() const {
    return dynamic_cast<const Kind*>(op());
  }

 private:
  struct Node;
  explicit Value(Shape shape);
  Node* node_ = nullptr;
};

/// `outputs` and everything they are computed from, inputs before their users.
Values topologicalOrder(const Values& outputs);

/// Where `value` stands in a topological order that holds it.
size_t positionIn(const Values& order, const Value& value);

/// How often each value of a topological order is an input of the others.
std::vector<size_t> countUses(const Values& order);

/// Rebuilds the graph of `output` from its leaves up. `visit` receives each old value, leaves included, and the rebuilt
/// inputs. It returns a replacement, or no value to keep the operator. Shape rules run again, so replacing the input
/// by one with a longer first axis gives the batched graph, provided that no operator acts along that axis.
Value rewrite(const Value& output, const std::function<Value(const Value& old, const Values& inputs)>& visit);

}  // namespace fgsm
