#include "attacks/problem.h"

#include <cmath>

#include "kernels/simd.h"
#include "tensor/error.h"

namespace fgsm {

using simd::Floats;

Problem::Problem(Function& model, Buffer original, ImageSize size, Depth depth, ConstPixels mask)
    : model_(model), original_(std::move(original)), size_(size), depth_(depth), cotangent_(model.outputSize()) {
  // An input may lie a rounding error outside [0, 1], and a result may not.
  clampToUnit(original_);
  if (mask.empty()) return;
  mask_ = Buffer(original_.size());
  masked_slope_ = Buffer(original_.size());
  const size_t repeats = mask_.size() / mask.size();
  for (size_t i = 0; i < mask_.size(); ++i) mask_[i] = mask[i / repeats] != 0 ? 1 : 0;
}

void Problem::classifyOriginal(bool for_slope) { original_logits_ = Buffer(classify(original_, for_slope)); }

void Problem::findOriginalSlope() { original_slope_ = Buffer(progressSlope(original_logits_)); }

void Problem::restore(Buffer logits, Buffer slope) {
  original_logits_ = std::move(logits);
  original_slope_ = std::move(slope);
  if (!std::isfinite(l1Norm(original_slope_))) fail(ErrorCode::NotFinite, "reuse.gradient holds a NaN or an infinity");
}

std::span<const float> Problem::classify(ConstPixels x, bool for_slope) {
  return for_slope ? model_.forward(x) : model_.evaluate(x);
}

ConstPixels Problem::slope(std::span<const float> cotangent) {
  ConstPixels slope = model_.backward(cotangent);
  if (!std::isfinite(l1Norm(slope))) {
    fail(ErrorCode::NotFinite,
         "The model's gradient is NaN or infinite. Check its weights, or use the method \"square\", which needs none.");
  }
  if (mask_.size() == 0) return slope;
  copy(masked_slope_, slope);
  maskSlope(masked_slope_);
  return masked_slope_;
}

ConstPixels Problem::slope(Contest contest) {
  contest.cotangent(cotangent_);
  return slope(cotangent_);
}

ConstPixels Problem::progressSlope(std::span<const float> logits) {
  goal_.progress(logits, cotangent_);
  return slope(cotangent_);
}

void Problem::maskSlope(Pixels slope) const {
  const auto product = [](Floats value, Floats mask) { return value * mask; };
  simd::map(mask_.size(), slope.data(), product, slope.data(), mask_.data());
}

void Problem::maskImage(Pixels x) const {
  const auto choose = [](Floats value, Floats original, Floats mask) {
    return simd::select(mask > simd::splat(0), value, original);
  };
  simd::map(mask_.size(), x.data(), choose, x.data(), original_.data(), mask_.data());
}

}  // namespace fgsm
