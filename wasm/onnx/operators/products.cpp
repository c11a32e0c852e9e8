#include "onnx/operators/products.h"

#include <algorithm>

#include "onnx/operators/arithmetic.h"
#include "onnx/operators/reductions.h"
#include "ops/conv.h"
#include "ops/reshape.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

Tensor swapLastAxes(const Tensor& x) {
  Axes order = firstAxes(x.rank());
  std::swap(order[order.size() - 1], order[order.size() - 2]);
  return x.transposed(order);
}

/// x [..., K] by constant weights [O, K].
Tensor applyWeights(const Call& call, Tensor x, Tensor weights, const Value& bias) {
  Shape dims = x.dims();
  const int length = dims.back();
  if (x.size() == static_cast<size_t>(length)) {
    // After a Flatten the image is still NHWC, so either it or the weights must be reordered. With many neurons, the
    // first costs little in each pass, and the second is the largest copy made at load.
    constexpr int kManyNeurons = 64;
    dims.back() = weights.dims()[0];
    if (dims.back() >= kManyNeurons && !call.context.for_training) {
      return {dense(x.reshaped({1, length}).as({0, 1}), weights.as({0, 1}), bias), dims};
    }
    return {dense(reshape(x.stored(), {1, length}), x.inStoredOrder(weights).as({0, 1}), bias), dims};
  }
  const int last = x.rank() - 1;
  Layout layout = x.layout({last});
  layout.erase(layout.begin() + placeOf(layout, last));
  layout.push_back(last);
  return Tensor::laidOut(dense(x.as(layout), weights.as({0, 1}), bias), layout);
}

Tensor withUnitAxis(const Tensor& x, int from_end) {
  Shape dims = x.dims();
  dims.insert(dims.end() - from_end, 1);
  return x.reshaped(dims);
}

/// [..., M, K] by [..., K, N]. `bias` is for constant weights only.
Tensor multiply(const Call& call, const Tensor& a, const Tensor& b, const Value& bias = {}) {
  if (a.dims().back() != b.dims()[b.rank() - 2]) {
    fail(ErrorCode::InvalidModel, "cannot multiply shapes ", a.dims(), " and ", b.dims(),
         ". If you gave inputSize, check that it is the model's");
  }
  call.context.budget.multiply(static_cast<double>(a.size()) * b.dims().back(), a.isConstant() && b.isConstant());
  if (b.isConstant() && b.rank() == 2) return applyWeights(call, a, swapLastAxes(b), bias);
  if (a.isConstant() && a.rank() == 2) return swapLastAxes(applyWeights(call, swapLastAxes(b), a, {}));
  // Attention and bilinear pooling: small enough in a CNN to spell out.
  Tensor rows = withUnitAxis(a, 0);
  Tensor columns = withUnitAxis(b, 2);
  Tensor products = combine(call, Arithmetic::Mul, rows, columns);
  return reduce(call, Reducer::Sum, products, {products.rank() - 2}, false);
}

Tensor matrix(const Call& call, size_t index, const char* transposed) {
  const Tensor& x = call.real(index);
  expect(x.rank() == 2, "a matrix", x);
  return call.flag(transposed) ? swapLastAxes(x) : x;
}

Tensor scaled(const Call& call, const Tensor& x, const char* factor) {
  return x.withStored(times(x.stored(), call.number(factor, 1)), Kind::Real);
}

}  // namespace

Tensor lowerGemm(Call& call) {
  const Tensor a = matrix(call, 0, "transA");
  const Tensor b = scaled(call, matrix(call, 1, "transB"), "alpha");
  if (!call.has(2)) return multiply(call, a, b);
  Tensor c = scaled(call, call.real(2), "beta");
  const int outputs = b.dims()[1];
  if (b.isConstant() && c.isConstant() && c.rank() > 0 && c.dims().back() == outputs &&
      c.size() == static_cast<size_t>(outputs)) {
    return multiply(call, a, b, c.reshaped({outputs}).as({0}));
  }
  Tensor product = multiply(call, a, b);
  return combine(call, Arithmetic::Add, product, c);
}

Tensor lowerMatMul(Call& call) {
  const Tensor& a = call.real(0);
  const Tensor& b = call.real(1);
  expect(a.rank() > 0 && b.rank() > 0, "vectors or matrices");
  const Tensor product = multiply(call, a.rank() == 1 ? withUnitAxis(a, 1) : a, b.rank() == 1 ? withUnitAxis(b, 0) : b);
  Shape dims = product.dims();
  if (a.rank() == 1) dims.erase(dims.end() - 2);
  if (b.rank() == 1) dims.pop_back();
  return product.reshaped(dims);
}

}  // namespace fgsm::onnx
