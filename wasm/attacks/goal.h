#pragma once

#include <cstddef>
#include <span>

namespace fgsm {

/// Two classes whose difference of logits an attack raises.
struct Contest {
  size_t rising;
  size_t falling;

  float lead(std::span<const float> logits) const;
  /// The gradient of `lead` with respect to the logits.
  void cotangent(std::span<float> out) const;
};

/// What an attack is after: that the class `index` wins if it is a target, and that it loses if it is the label.
struct Goal {
  size_t index = 0;
  bool targeted = false;

  bool met(std::span<const float> logits) const;
  /// The two classes that decide `met` at these logits.
  Contest contest(std::span<const float> logits) const;
  /// The quantity that gradient attacks raise: the log-odds against the label, or for the target. Unless `cotangent`
  /// is empty, its gradient is written there.
  double progress(std::span<const float> logits, std::span<float> cotangent = {}) const;
};

/// The likeliest classes, likeliest first, as many as `classes` holds. `except` is left out.
void rankClasses(std::span<const float> logits, std::span<size_t> classes, size_t except = -1);

}  // namespace fgsm
