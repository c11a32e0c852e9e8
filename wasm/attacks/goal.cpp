#include "attacks/goal.h"

#include "attacks/loss.h"

namespace fgsm {

float Contest::lead(std::span<const float> logits) const { return logitOf(logits, rising) - logitOf(logits, falling); }

void Contest::cotangent(std::span<float> out) const {
  if (out.size() == 1) {
    out[0] = rising == 1 ? 1 : -1;
    return;
  }
  std::ranges::fill(out, 0);
  out[rising] = 1;
  out[falling] = -1;
}

bool Goal::met(std::span<const float> logits) const { return (winner(logits) == index) == targeted; }

Contest Goal::contest(std::span<const float> logits) const {
  const size_t other = rival(logits, index);
  return targeted ? Contest{index, other} : Contest{other, index};
}

double Goal::progress(std::span<const float> logits, std::span<float> cotangent) const {
  const double log_odds = crossEntropy(logits, index, cotangent).log_odds;
  if (!targeted) return log_odds;
  for (float& value : cotangent) value = -value;
  return -log_odds;
}

void rankClasses(std::span<const float> logits, std::span<size_t> classes, size_t except) {
  size_t ranked = 0;
  for (size_t index = 0; index < classCount(logits.size()); ++index) {
    if (index == except) continue;
    size_t place = ranked;
    for (; place > 0 && logitOf(logits, index) > logitOf(logits, classes[place - 1]); --place) {
      if (place < classes.size()) classes[place] = classes[place - 1];
    }
    if (place < classes.size()) classes[place] = index;
    ranked = std::min(ranked + 1, classes.size());
  }
}

}  // namespace fgsm
