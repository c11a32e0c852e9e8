#include "attacks/attack.h"

#include <array>
#include <limits>

namespace fgsm {

Attack::Attack(Problem& problem, const Settings& settings)
    : problem_(problem),
      settings_(settings),
      ball_(settings.norm, settings.epsilon, problem.original()),
      random_(static_cast<int64_t>(settings.seed)),
      current_{imageBuffer(), Buffer(problem.originalLogits().size())},
      best_merit_(-std::numeric_limits<double>::infinity()) {
  if (!settings.keep_last) best_ = {imageBuffer(), Buffer(current_.logits.size())};
}

bool Attack::advance() { return step() && !(settings_.stop_when_fooled && current_.fooled); }

void Attack::settle(Pixels x, Pixels valid) const {
  problem_.maskImage(x);
  ball_.project(x);
  copy(valid, x);
  if (problem_.eightBit()) ball_.roundToLevels(valid);
}

void Attack::probe(Pixels x, bool for_slope) {
  settle(x, current_.pixels);
  copy(current_.logits, problem_.classify(current_.pixels, for_slope));
  current_.progress = problem_.goal().progress(current_.logits);
  current_.fooled = problem_.goal().met(current_.logits);
}

void Attack::visit(Pixels x, bool for_slope) {
  probe(x, for_slope);
  if (keepsLast()) return;
  const double value = merit();
  if (current_.fooled == best_.fooled ? value < best_merit_ : best_.fooled) return;
  best_merit_ = value;
  copy(best_.pixels, current_.pixels);
  copy(best_.logits, current_.logits);
  best_.fooled = current_.fooled;
  best_.progress = current_.progress;
}

std::unique_ptr<Attack> makeAttack(Problem& problem, const Settings& settings) {
  static constexpr std::array kMakers = {makeGradientSteps, makeNoise, makeApgd,  makeDeepFool,
                                         makeCarliniWagner, makeJsma,  makeSquare};
  return kMakers[static_cast<size_t>(settings.family)](problem, settings);
}

}  // namespace fgsm
