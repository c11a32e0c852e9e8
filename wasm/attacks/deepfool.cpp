#include <cmath>
#include <limits>
#include <vector>

#include "attacks/attack.h"

namespace fgsm {
namespace {

/// Added to each step, as in the authors' code, so that a point on the boundary still moves.
constexpr double kNudge = 1e-4;
constexpr float kStretch = 1.2F;

/// Moosavi-Dezfooli et al. 2016: step to the nearest boundary of the linearised model, until one is crossed.
class DeepFool final : public Attack {
 public:
  DeepFool(Problem& problem, const Settings& settings)
      : Attack(problem, settings), candidates_(problem.goal().targeted ? 1 : settings.candidates) {
    rankClasses(problem.originalLogits(), candidates_, problem.goal().index);
  }

 private:
  bool step() override {
    bool moved = true;
    if (step_ == 0) {
      copy(x_, original());
      probe(x_, true);
      moved = !current_.fooled && move();
    }
    combine(x_, 1, original(), 1 + settings_.overshoot, total_);
    const bool last = ++step_ == settings_.steps || !moved;
    visit(x_, !last);
    return !last && !current_.fooled && move();
  }

  /// Adds the step to the nearest boundary to `total_`. False if no boundary has a gradient.
  bool move() {
    const Goal& goal = problem_.goal();
    double nearest = std::numeric_limits<double>::infinity();
    double nearest_gap = 0;
    for (const size_t candidate : candidates_) {
      const Contest contest = goal.targeted ? goal.contest(current_.logits) : Contest{candidate, goal.index};
      const ConstPixels normal = problem_.slope(contest);
      const double gap = std::abs(contest.lead(current_.logits));
      const double steepness = dualNorm(settings_.norm, normal);
      if (steepness == 0 || gap / steepness >= nearest) continue;
      nearest = gap / steepness;
      nearest_gap = gap;
      copy(normal_, normal);
    }
    if (std::isinf(nearest)) return false;
    const float longest = 2 * ball_.radius();
    auto length = static_cast<float>(std::min<double>(nearest + kNudge, longest));
    // Rounding takes back part of a step, and all of a short one.
    while (problem_.eightBit() && length < longest && gainAfterRounding(length) <= nearest_gap) length *= kStretch;
    ascend(settings_.norm, total_, total_, normal_, length);
    return true;
  }

  double gainAfterRounding(float length) {
    ascend(settings_.norm, x_, total_, normal_, length);
    combine(x_, 1, original(), 1 + settings_.overshoot, x_);
    settle(x_, x_);
    return gainAlong(normal_, current_.pixels, x_);
  }

  std::vector<size_t> candidates_;
  Buffer x_ = imageBuffer();
  /// The sum of the steps, before the overshoot.
  Buffer total_ = imageBuffer();
  Buffer normal_ = imageBuffer();
  int step_ = 0;
};

}  // namespace

std::unique_ptr<Attack> makeDeepFool(Problem& problem, const Settings& settings) {
  return std::make_unique<DeepFool>(problem, settings);
}

}  // namespace fgsm
