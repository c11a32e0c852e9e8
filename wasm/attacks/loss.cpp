#include "attacks/loss.h"

#include <cmath>

#include "tensor/error.h"

namespace fgsm {
namespace {

/// A class this far below the rival has a weight under 1e-20: it cannot show in a float32 sum, and it would fill the
/// backward pass with subnormal numbers, which are slow.
constexpr double kNegligibleGap = -46;

double weightAgainst(float logit, double rival_logit) {
  const double gap = logit - rival_logit;
  return gap < kNegligibleGap ? 0 : std::exp(gap);
}

}  // namespace

size_t winner(std::span<const float> logits) {
  if (logits.size() == 1) return logits[0] > 0 ? 1 : 0;
  return std::ranges::max_element(logits) - logits.begin();
}

size_t rival(std::span<const float> logits, size_t label) {
  size_t best = label == 0 ? 1 : 0;
  for (size_t i = best + 1; i < logits.size(); ++i) {
    if (i != label && logits[i] > logits[best]) best = i;
  }
  return best;
}

double Loss::value() const { return std::max(log_odds, 0.0) + std::log1p(std::exp(-std::abs(log_odds))); }

double Loss::gradientScale() const { return 1 / (1 + std::exp(-log_odds)); }

Loss crossEntropy(std::span<const float> logits, size_t label) { return crossEntropy(logits, label, {}); }

Loss crossEntropy(std::span<const float> logits, size_t label, std::span<float> cotangent) {
  if (!std::ranges::all_of(logits, [](float logit) { return std::isfinite(logit); })) {
    fail(ErrorCode::NotFinite, "The model's output is NaN or infinite. Check its weights and the normalize option.");
  }
  if (logits.size() == 1) {
    const float sign = label == 1 ? -1 : 1;
    if (!cotangent.empty()) cotangent[0] = sign;
    return {sign * logits[0]};
  }
  const double rival_logit = logits[rival(logits, label)];
  double total = 0;
  for (size_t i = 0; i < logits.size(); ++i) {
    const double weight = i == label ? 0 : weightAgainst(logits[i], rival_logit);
    total += weight;
    if (!cotangent.empty()) cotangent[i] = static_cast<float>(weight);
  }
  for (float& weight : cotangent) weight = static_cast<float>(weight / total);
  if (!cotangent.empty()) cotangent[label] = -1;
  return {rival_logit - logits[label] + std::log(total)};
}

}  // namespace fgsm
