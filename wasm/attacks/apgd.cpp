#include <array>
#include <vector>

#include "attacks/attack.h"
#include "attacks/loss.h"

namespace fgsm {
namespace {

/// The share of a step that follows the gradient. The rest repeats the previous step.
constexpr float kFreshShare = 0.75F;
/// The step size is halved when no more than this share of the steps since the last checkpoint raised the loss.
constexpr float kRisingShare = 0.75F;

/// Auto-PGD (Croce and Hein 2020): PGD with momentum, whose step size halves whenever progress stalls.
class Apgd final : public Attack {
 public:
  Apgd(Problem& problem, const Settings& settings)
      : Attack(problem, settings), cotangent_(current_.logits.size()), targets_(1, problem.goal().index) {
    if (!settings.dlr || problem.goal().targeted) return;
    targets_.resize(settings.candidates);
    rankClasses(problem.originalLogits(), targets_, problem.goal().index);
  }

 private:
  bool step() override {
    if (step_ == 0) start();
    const bool last = ++step_ == settings_.steps;
    visit(x_, !last);
    if (last) {
      step_ = 0;
      return ++run_ < settings_.runs * targets_.size() && !result().fooled;
    }
    const double loss = lossAndCotangent();
    ConstPixels slope = problem_.slope(cotangent_);
    rises_ += loss > previous_loss_ ? 1 : 0;
    previous_loss_ = loss;
    if (loss > peak_loss_) rememberPeak(loss, slope);
    if (step_ == checkpoint_ && halveIfStalled()) {
      copy(x_, peak_);
      slope = peak_slope_;
    }
    move(slope, kFreshShare);
    return true;
  }

  void start() {
    settings_.random_start ? ball_.sample(x_, random_) : copy(x_, original());
    probe(x_, true);
    previous_loss_ = checkpoint_loss_ = lossAndCotangent();
    rememberPeak(previous_loss_, problem_.slope(cotangent_));
    copy(previous_, x_);
    step_size_ = settings_.step_size;
    checkpoint_ = period_ = percentOfSteps(22);
    rises_ = 0;
    just_halved_ = true;
    move(peak_slope_, 1);
  }

  void move(ConstPixels slope, float fresh_share) {
    ascend(settings_.norm, next_, x_, slope, step_size_);
    ball_.project(next_);
    combine(previous_, 2, x_, -1, previous_);
    interpolate(next_, previous_, next_, fresh_share);
    std::swap(previous_, x_);
    std::swap(x_, next_);
  }

  void rememberPeak(double loss, ConstPixels slope) {
    peak_loss_ = loss;
    copy(peak_, x_);
    copy(peak_slope_, slope);
  }

  /// Of 100 steps, the checkpoints fall at 22, 41, 57, 70, 80, 87, 93 and 99.
  bool halveIfStalled() {
    just_halved_ = rises_ <= kRisingShare * period_ || (!just_halved_ && peak_loss_ <= checkpoint_loss_);
    if (just_halved_) step_size_ /= 2;
    checkpoint_loss_ = peak_loss_;
    rises_ = 0;
    period_ = std::max(period_ - percentOfSteps(3), percentOfSteps(6));
    checkpoint_ += period_;
    return just_halved_;
  }

  int percentOfSteps(int percent) const { return std::max(settings_.steps * percent / 100, 1); }

  double lossAndCotangent() {
    const std::span<const float> logits = current_.logits;
    const Goal& goal = problem_.goal();
    if (!settings_.dlr) return goal.progress(logits, cotangent_);
    const Contest contest =
        goal.targeted ? goal.contest(logits) : Contest{targets_[run_ % targets_.size()], goal.index};
    contest.cotangent(cotangent_);
    // The ratio needs four classes. With fewer, its numerator stands alone.
    std::array<size_t, 4> top{};
    if (logits.size() < top.size()) return contest.lead(logits);
    rankClasses(logits, top);
    const float spread = logits[top[0]] - (logits[top[2]] + logits[top[3]]) / 2;
    if (spread <= 0) return contest.lead(logits);
    // The quotient rule, without its positive factor 1 / spread.
    const float ratio = contest.lead(logits) / spread;
    cotangent_[top[0]] -= ratio;
    cotangent_[top[2]] += ratio / 2;
    cotangent_[top[3]] += ratio / 2;
    return ratio;
  }

  Buffer x_ = imageBuffer();
  Buffer previous_ = imageBuffer();
  Buffer next_ = imageBuffer();
  /// The point of this run with the highest loss.
  Buffer peak_ = imageBuffer();
  Buffer peak_slope_ = imageBuffer();
  Buffer cotangent_;
  std::vector<size_t> targets_;
  double previous_loss_ = 0;
  double peak_loss_ = 0;
  double checkpoint_loss_ = 0;
  float step_size_ = 0;
  int step_ = 0;
  uint64_t run_ = 0;
  int checkpoint_ = 0;
  int period_ = 0;
  int rises_ = 0;
  bool just_halved_ = false;
};

}  // namespace

std::unique_ptr<Attack> makeApgd(Problem& problem, const Settings& settings) {
  return std::make_unique<Apgd>(problem, settings);
}

}  // namespace fgsm
