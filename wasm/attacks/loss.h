#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace fgsm {

/// A model with one output z has the classes 0 and 1, whose logits are 0 and z.
constexpr size_t classCount(size_t outputs) { return std::max<size_t>(outputs, 2); }

inline float logitOf(std::span<const float> logits, size_t label) {
  if (logits.size() > 1) return logits[label];
  return label == 1 ? logits[0] : 0;
}

/// The class with the largest logit, and the first of them in a tie.
size_t winner(std::span<const float> logits);
/// The winner among the classes other than `label`.
size_t rival(std::span<const float> logits, size_t label);

/// Cross-entropy, or binary cross-entropy for one output, in a form that survives a saturated softmax.
struct Loss {
  /// log((1 − p) / p), where p is the label's probability. It rises with the loss and never rounds to a constant.
  double log_odds = 0;

  /// −log p.
  double value() const;
  /// 1 − p: the true gradient is the gradient of `log_odds` times this.
  double gradientScale() const;
};

/// Fails with `NotFinite` if a logit is NaN or infinite.
Loss crossEntropy(std::span<const float> logits, size_t label);

/// Also writes the gradient of `log_odds` with respect to the logits. It points the way the loss's gradient does, and
/// keeps its length when p rounds to 1. For the true gradient, run it backward and then multiply by `gradientScale`.
Loss crossEntropy(std::span<const float> logits, size_t label, std::span<float> cotangent);

}  // namespace fgsm
