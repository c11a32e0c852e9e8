#include "onnx/operators/resize.h"

#include <algorithm>
#include <cmath>

#include "onnx/fields.h"
#include "ops/conv.h"
#include "ops/reshape.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

/// How one axis is sampled. The formulas are those of the operator's specification.
class Sampling {
 public:
  Sampling(const Call& call, int from, int to, double scale)
      : from_(from),
        to_(to),
        scale_(scale),
        mode_(call.text("mode", "nearest")),
        alignment_(call.text("coordinate_transformation_mode", call.opset() < 11 ? "asymmetric" : "half_pixel")),
        rounding_(call.text("nearest_mode", call.opset() < 11 ? "floor" : "round_prefer_floor")),
        cubic_(call.number("cubic_coeff_a", -0.75F)),
        sharpness_(call.flag("antialias") ? std::min(scale, 1.0) : 1),
        excludes_outside_(call.flag("exclude_outside")) {}

  /// [to, 1, 1, from].
  Value matrix() const {
    Buffer weights(static_cast<uint64_t>(to_) * from_);
    for (int index = 0; index < to_; ++index) fillRow(&weights[static_cast<size_t>(index) * from_], source(index));
    return Value::constant({to_, 1, 1, from_}, std::move(weights));
  }

 private:
  double source(int index) const {
    const double centred = (index + 0.5) / scale_ - 0.5;
    if (alignment_ == "half_pixel") return centred;
    if (alignment_ == "pytorch_half_pixel") return to_ > 1 ? centred : 0;
    if (alignment_ == "half_pixel_symmetric") return centred + (from_ - to_ / scale_) / 2;
    if (alignment_ == "tf_half_pixel_for_nn") return centred + 0.5;
    if (alignment_ == "asymmetric") return index / scale_;
    if (alignment_ == "align_corners") return to_ > 1 ? index * (from_ - 1.0) / (from_ * scale_ - 1) : 0;
    refuse(join("the coordinate mode ", quoted(alignment_)));
  }

  double nearest(double position) const {
    if (rounding_ == "floor") return std::floor(position);
    if (rounding_ == "ceil") return std::ceil(position);
    return rounding_ == "round_prefer_ceil" ? std::floor(position + 0.5) : std::ceil(position - 0.5);
  }

  double filter(double distance) const {
    if (mode_ == "linear") return std::max(1 - distance, 0.0);
    if (distance <= 1) return ((cubic_ + 2) * distance - (cubic_ + 3)) * distance * distance + 1;
    return distance < 2 ? cubic_ * (((distance - 5) * distance + 8) * distance - 4) : 0;
  }

  void fillRow(float* row, double position) const {
    const auto inside = [&](int tap) { return std::clamp(tap, 0, from_ - 1); };
    if (mode_ == "nearest") {
      row[inside(static_cast<int>(nearest(position)))] = 1;
      return;
    }
    const double radius = 2 / sharpness_;
    double total = 0;
    for (int tap = static_cast<int>(position - radius); tap <= position + radius; ++tap) {
      if (excludes_outside_ && tap != inside(tap)) continue;
      const double weight = filter(std::abs(tap - position) * sharpness_);
      row[inside(tap)] += static_cast<float>(weight);
      total += weight;
    }
    for (int tap = 0; tap < from_; ++tap) row[tap] /= static_cast<float>(total);
  }

  int from_;
  int to_;
  double scale_;
  std::string_view mode_;
  std::string_view alignment_;
  std::string_view rounding_;
  double cubic_;
  double sharpness_;
  bool excludes_outside_;
};

Tensor resizedAlong(const Call& call, Tensor& x, int axis, int extent, double scale) {
  const int from = x.dims()[axis];
  call.context.budget.fold(static_cast<double>(from) * extent);
  call.context.budget.multiply(static_cast<double>(x.size()) * extent, x.isConstant());
  Layout layout = x.layout({axis});
  layout.erase(layout.begin() + placeOf(layout, axis));
  layout.push_back(axis);
  const Value lines = x.as(layout);
  Shape shape = lines.shape();
  shape.back() = extent;
  const Value image = reshape(lines, {1, 1, static_cast<int>(lines.size()) / from, from});
  const Value resized = conv(image, Sampling(call, from, extent, scale).matrix(), {}, {.fixed = true});
  return Tensor::laidOut(reshape(resized, shape), layout);
}

}  // namespace

Tensor lowerResize(Call& call) {
  Tensor x = call.real(0);
  if (call.text("keep_aspect_ratio_policy", "stretch") != "stretch") refuse("keep_aspect_ratio_policy");
  Axes axes = checkedAxes(call.list("axes"), x.rank());
  if (axes.empty()) axes = firstAxes(x.rank());
  const Shape sizes = narrow(call.list("sizes", 3));
  const std::vector<float> scales = call.numbers("scales", call.opset() < 11 ? 1 : 2);
  expect((sizes.empty() ? scales.size() : sizes.size()) == axes.size(), "a scale or a size for each axis", x);
  for (size_t i = 0; i < axes.size(); ++i) {
    const double from = x.dims()[axes[i]];
    const double scale = sizes.empty() ? scales[i] : sizes[i] / from;
    const double extent = sizes.empty() ? std::floor(static_cast<float>(from * scale)) : sizes[i];
    expect(x.size() > 0 && extent >= 1 && extent <= kMaxElements, "a result that is neither empty nor huge", x);
    if (scale != 1) x = resizedAlong(call, x, axes[i], static_cast<int>(extent), scale);
  }
  return x;
}

}  // namespace fgsm::onnx
