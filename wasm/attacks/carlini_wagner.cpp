#include <cmath>

#include "attacks/attack.h"

namespace fgsm {
namespace {

/// The first c, as a multiple of the smallest that would fool a linear model whose pixels had no bounds.
constexpr double kFirstConstant = 4;
constexpr double kConstantGrowth = 10;
/// The learning rate falls geometrically to this share of the step size.
constexpr double kFinalRate = 0.02;

/// Carlini and Wagner 2017: minimises ‖δ‖₂² + c·max(confidence − lead, 0), and searches for the best c.
/// Of the paper's ways to stay in [0, 1] this takes projected gradient descent. The change of variables through tanh
/// needs hundreds of steps just to lift a black pixel.
class CarliniWagner final : public Attack {
 public:
  using Attack::Attack;

 private:
  bool step() override {
    if (step_ == 0 && !start()) {
      visit(x_, false);
      return false;
    }
    const bool last = ++step_ == settings_.steps;
    visit(x_, !last);
    run_fooled_ = run_fooled_ || confident();
    if (!last) {
      descend(confident() ? ConstPixels() : leadSlope());
      return true;
    }
    (run_fooled_ ? enough_ : too_little_) = constant_;
    if (enough_ == 0) {
      constant_ *= kConstantGrowth;
    } else {
      constant_ = (too_little_ + enough_) / 2;
    }
    step_ = 0;
    return ++run_ < settings_.runs;
  }

  /// False if the original needs no change, or has no gradient to follow.
  bool start() {
    copy(x_, original());
    probe(x_, true);
    if (confident()) return false;
    const ConstPixels slope = leadSlope();
    if (run_ == 0) {
      const double steepness = l2Norm(slope);
      if (steepness == 0) return false;
      // On a tie of the logits, aim for a change of one level.
      const double distance = std::max<double>((settings_.confidence - lead()) / steepness, 1 / kTopLevel);
      constant_ = kFirstConstant * 2 * distance / steepness;
    }
    run_fooled_ = false;
    descend(slope);
    return true;
  }

  /// δ ← δ − rate·(δ − c/2·slope). `slope` is empty where the hinge is flat.
  void descend(ConstPixels slope) {
    const double rate = settings_.step_size * std::exp(std::log(kFinalRate) * step_ / settings_.steps);
    interpolate(x_, original(), x_, static_cast<float>(1 - rate));
    if (slope.empty()) return;
    const double diameter = std::sqrt(static_cast<double>(x_.size()));
    ascend(Norm::L2, x_, x_, slope, static_cast<float>(std::min(rate * constant_ / 2 * l2Norm(slope), diameter)));
  }

  /// The confident iterates come first, nearest first.
  double merit() const override { return confident() ? 1 / l2Distance(current_.pixels, original()) : shortfall(); }

  double shortfall() const { return lead() - settings_.confidence; }
  bool confident() const { return current_.fooled && shortfall() >= 0; }
  float lead() const { return problem_.goal().contest(current_.logits).lead(current_.logits); }
  ConstPixels leadSlope() { return problem_.slope(problem_.goal().contest(current_.logits)); }

  Buffer x_ = imageBuffer();
  double constant_ = 0;
  /// The largest c that failed and the smallest that fooled, or zero before there is one.
  double too_little_ = 0;
  double enough_ = 0;
  int step_ = 0;
  int run_ = 0;
  bool run_fooled_ = false;
};

}  // namespace

std::unique_ptr<Attack> makeCarliniWagner(Problem& problem, const Settings& settings) {
  return std::make_unique<CarliniWagner>(problem, settings);
}

}  // namespace fgsm
