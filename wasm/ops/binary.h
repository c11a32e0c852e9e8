#pragma once

#include "autodiff/op.h"
#include "kernels/arithmetic.h"

namespace fgsm {

class Binary final : public Op {
 public:
  explicit Binary(Arithmetic kind) : kind(kind) {}
  const char* name() const override { return nameOf(kind); }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const Arithmetic kind;
};

/// Broadcasts as NumPy does. The operator's inputs are given equal ranks.
Value binary(Arithmetic kind, const Value& a, const Value& b);

inline Value scalar(float value) { return Value::filled({1}, value); }
inline Value operator+(const Value& a, const Value& b) { return binary(Arithmetic::Add, a, b); }
inline Value operator-(const Value& a, const Value& b) { return binary(Arithmetic::Sub, a, b); }
inline Value operator*(const Value& a, const Value& b) { return binary(Arithmetic::Mul, a, b); }
inline Value operator/(const Value& a, const Value& b) { return binary(Arithmetic::Div, a, b); }

}  // namespace fgsm
