#pragma once

#include "autodiff/op.h"

namespace fgsm {

/// Sums over the axes in [first, last), which stay with extent 1.
class Sum final : public Op {
 public:
  Sum(int first, int last) : first(first), last(last) {}
  const char* name() const override { return "Sum"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const int first;
  const int last;
};

/// Sum's transpose: stretches axes of extent 1, from `first` on, to `extents`.
class Repeat final : public Op {
 public:
  Repeat(int first, Shape extents) : first(first), extents(std::move(extents)) {}
  const char* name() const override { return "Expand"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const int first;
  const Shape extents;
};

/// Sums over the axes on which `shape`, of x's rank, has extent 1.
Value sumTo(const Value& x, const Shape& shape);
/// Repeats x to fill `shape`, as NumPy does.
Value broadcastTo(const Value& x, const Shape& shape);

}  // namespace fgsm
