#pragma once

#include "attacks/goal.h"
#include "attacks/vectors.h"
#include "autodiff/function.h"
#include "image/pixels.h"
#include "tensor/buffer.h"

namespace fgsm {

/// One picture, one model and one goal. Any number of attacks can run on it, and they share the pass over the original.
class Problem {
 public:
  /// `mask` is empty, or has one value per pixel or per channel value: zero where nothing may change.
  Problem(Function& model, Buffer original, ImageSize size, Depth depth, ConstPixels mask);

  /// Classifies the original. `for_slope` prepares for `findOriginalSlope`, which must come before any other pass.
  void classifyOriginal(bool for_slope);
  void setGoal(Goal goal) { goal_ = goal; }
  void findOriginalSlope();
  /// Takes over what `classifyOriginal` and `findOriginalSlope` found before.
  void restore(Buffer logits, Buffer slope);

  ConstPixels original() const { return original_; }
  ImageSize size() const { return size_; }
  bool eightBit() const { return depth_ == Depth::Bytes; }
  const Goal& goal() const { return goal_; }
  std::span<const float> originalLogits() const { return original_logits_; }
  /// The gradient of the goal's progress at the original, masked.
  ConstPixels originalSlope() const { return original_slope_; }

  std::span<const float> classify(ConstPixels x, bool for_slope);
  /// A masked gradient at the x of the last `classify`. It lasts until the next pass through the model.
  ConstPixels slope(std::span<const float> cotangent);
  ConstPixels slope(Contest contest);
  ConstPixels progressSlope(std::span<const float> logits);

  bool mayChange(size_t pixel) const { return mask_.size() == 0 || mask_[pixel * size_.channels] != 0; }
  /// Zeroes a slope outside the mask.
  void maskSlope(Pixels slope) const;
  /// Puts the original back outside the mask.
  void maskImage(Pixels x) const;

 private:
  Function& model_;
  Buffer original_;
  ImageSize size_;
  Depth depth_;
  /// 0 or 1 for each channel value.
  Buffer mask_;
  Buffer masked_slope_;
  Goal goal_;
  Buffer original_logits_;
  Buffer original_slope_;
  Buffer cotangent_;
};

}  // namespace fgsm
