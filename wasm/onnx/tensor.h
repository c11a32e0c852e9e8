#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "autodiff/value.h"

namespace fgsm::onnx {

/// Every kind is held as floats: a Boolean as 0 or 1, an integer as its code in `IntegerCodes`.
enum class Kind : uint8_t { Real, Integer, Boolean };

using Axes = std::vector<int>;

/// For each axis of an engine value, the ONNX axis that lies there, or `kExtraAxis` for one of extent 1.
using Layout = Axes;
inline constexpr int kExtraAxis = -1;

/// 0, 1, ..., count − 1.
Axes firstAxes(size_t count);
/// Where `axis` lies in `layout`.
int placeOf(const Layout& layout, int axis);
/// Like `elementCount`, but 0 for an empty tensor.
size_t sizeOf(const Shape& dims);

/// An ONNX tensor as a view of an engine value. Reshaping and transposing only change the view; elements move when an
/// operator asks for a layout that they do not have. That keeps images NHWC from one convolution to the next.
class Tensor {
 public:
  /// No tensor.
  Tensor() = default;
  /// `value` holds the elements in row-major order. An empty tensor has no value.
  Tensor(const Value& value, Shape dims, Kind kind = Kind::Real);
  static Tensor laidOut(const Value& value, const Layout& layout, Kind kind = Kind::Real);
  static Tensor constant(Buffer elements, const Shape& dims, Kind kind = Kind::Real);
  static Tensor scalar(float element, Kind kind = Kind::Real);

  explicit operator bool() const { return value_ || size() == 0; }
  const Shape& dims() const { return dims_; }
  int rank() const { return static_cast<int>(dims_.size()); }
  size_t size() const { return sizeOf(dims_); }
  Kind kind() const { return kind_; }
  bool isConstant() const { return !value_ || value_.isConstant(); }

  /// The elements in whatever order they are held. Fails if there are none.
  const Value& stored() const;
  /// The same view of other elements: the result of a function of each element of `stored()`.
  Tensor withStored(const Value& value, Kind kind) const;

  Tensor reshaped(const Shape& dims) const;
  Tensor transposed(const Axes& order) const;
  /// `rows` is [R, size()]. Reorders each of them as `stored()` is ordered.
  Tensor inStoredOrder(const Tensor& rows) const;

  /// The layout that moves the fewest elements. It starts with an axis of extent 1 that is not `busy`, so that training
  /// can stretch it into a batch.
  Layout layout(const Axes& busy = {}) const;
  /// The elements in `layout`, which may be of a higher rank, as in broadcasting. The tensor then keeps that
  /// arrangement, so that its other users need not move them again.
  Value as(const Layout& layout);
  /// A constant's elements in row-major order. They last until the next `as`.
  std::span<const float> elements();

 private:
  /// `extent` steps of `stride` through the stored elements.
  struct Run {
    int extent;
    int stride;
  };

  /// Cuts the runs at the ends of the axes. Axis a gets those in [starts[a], starts[a + 1]). False if a cut falls
  /// unevenly.
  bool splitRuns(std::vector<Run>& runs, Axes& starts) const;
  void appendRun(Run run);
  /// The runs' indices from the longest stride to the shortest, after a 0 for a leading axis; runs count from 1.
  Axes storedOrder() const;
  /// Moves the elements into row-major order.
  void straighten();

  Value value_;
  Shape dims_;
  Kind kind_ = Kind::Real;
  /// Nested loops, outermost first, that visit the stored elements in the view's row-major order.
  std::vector<Run> runs_;
};

}  // namespace fgsm::onnx
