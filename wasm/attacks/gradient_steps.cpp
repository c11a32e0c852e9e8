#include "attacks/attack.h"

namespace fgsm {
namespace {

/// Kurakin et al. 2016. One step of size epsilon is FGSM (Goodfellow et al. 2014), a random start makes it PGD (Madry
/// et al. 2017), and momentum makes it MI-FGSM (Dong et al. 2018).
class GradientSteps final : public Attack {
 public:
  GradientSteps(Problem& problem, const Settings& settings) : Attack(problem, settings), x_(current_.pixels) {
    if (settings.steps > 1 || settings.random_start) {
      next_ = imageBuffer();
      x_ = next_;
    }
    if (settings.decay > 0) momentum_ = imageBuffer();
  }

 private:
  bool step() override {
    if (step_ == 0) start();
    const bool last = ++step_ == settings_.steps;
    visit(x_, !last);
    if (!last) {
      move(x_, slope());
      return true;
    }
    step_ = 0;
    return ++run_ < settings_.runs;
  }

  void start() {
    if (!settings_.random_start) return move(original(), problem_.originalSlope());
    ball_.sample(x_, random_);
    probe(x_, true);
    move(x_, slope());
  }

  void move(ConstPixels from, ConstPixels slope) {
    if (settings_.decay > 0) {
      accumulateShares(momentum_, step_ == 0 ? 0 : settings_.decay, slope);
      slope = momentum_;
    }
    ascend(settings_.norm, x_, from, slope, settings_.step_size);
  }

  /// A single step from the original works in the current iterate, which spares a large photo one copy.
  Buffer next_;
  Buffer momentum_;
  Pixels x_;
  int step_ = 0;
  int run_ = 0;
};

/// The control: a step of the same size in a direction that owes nothing to the model.
class Noise final : public Attack {
 public:
  using Attack::Attack;

 private:
  bool step() override {
    const Pixels x = current_.pixels;
    fillWithNoise(settings_.norm, x, random_);
    problem_.maskSlope(x);
    ascend(settings_.norm, x, original(), x, ball_.radius());
    visit(x, false);
    return false;
  }
};

}  // namespace

std::unique_ptr<Attack> makeGradientSteps(Problem& problem, const Settings& settings) {
  return std::make_unique<GradientSteps>(problem, settings);
}

std::unique_ptr<Attack> makeNoise(Problem& problem, const Settings& settings) {
  return std::make_unique<Noise>(problem, settings);
}

}  // namespace fgsm
