#pragma once

#include <cstdint>
#include <memory>

#include "attacks/ball.h"
#include "attacks/problem.h"

namespace fgsm {

/// The algorithms. FGSM, iterative FGSM, PGD and MI-FGSM are settings of `GradientSteps`.
enum class Family : uint8_t { GradientSteps, Noise, Apgd, DeepFool, CarliniWagner, Jsma, Square };

/// Checked settings, with every default filled in. wasm/js/attacks/types.ts describes them.
struct Settings {
  Family family = Family::GradientSteps;
  Norm norm = Norm::Linf;
  /// Infinite if there is no bound. A whole number of levels under L∞ on an 8-bit image.
  double epsilon = 0;
  int steps = 1;
  float step_size = 0;
  /// Runs of `steps` steps: restarts, or rounds of the search in Carlini-Wagner.
  int runs = 1;
  bool random_start = false;
  float decay = 0;
  bool dlr = false;
  int candidates = 1;
  float overshoot = 0;
  float confidence = 0;
  bool keep_last = false;
  /// Ends the attack at its first success, for callers that only count successes.
  bool stop_when_fooled = false;
  /// A whole number, as JavaScript holds it.
  double seed = 0;
};

/// An image that could be returned as it is, with its own logits.
struct Iterate {
  Buffer pixels;
  Buffer logits;
  bool fooled = false;
  double progress = 0;
};

/// An attack that advances one step per call and allocates nothing after its construction. No step relies on a pass
/// through the model that an earlier step made.
class Attack {
 public:
  Attack(Problem& problem, const Settings& settings);
  virtual ~Attack() = default;

  /// Takes one step, and tells whether another may follow.
  bool advance();
  const Iterate& current() const { return current_; }
  /// The best iterate so far: one that fools beats one that does not, and then `merit` decides.
  const Iterate& result() const { return keepsLast() ? current_ : best_; }

 protected:
  /// Calls `visit` once, and tells whether another step may follow.
  virtual bool step() = 0;
  virtual double merit() const { return current_.progress; }

  /// Moves x into the mask and the ball, and writes to `valid` that image as it would be returned. They may be one.
  void settle(Pixels x, Pixels valid) const;
  /// Settles x and classifies the outcome, which becomes the current iterate. On an 8-bit image every verdict and
  /// gradient is therefore that of rounded pixels, while x keeps the fractions. `for_slope` prepares for gradients.
  void probe(Pixels x, bool for_slope);
  /// A `probe` whose outcome may become the result.
  void visit(Pixels x, bool for_slope);
  /// The gradient of the goal's progress at the current iterate.
  ConstPixels slope() { return problem_.progressSlope(current_.logits); }
  ConstPixels original() const { return problem_.original(); }
  Buffer imageBuffer() const { return Buffer(original().size()); }

  Problem& problem_;
  const Settings settings_;
  const Ball ball_;
  Random random_;
  Iterate current_;

 private:
  bool keepsLast() const { return best_.pixels.size() == 0; }

  Iterate best_;
  double best_merit_;
};

/// `GradientSteps` without a random start and `Jsma` need the problem's original slope.
std::unique_ptr<Attack> makeAttack(Problem& problem, const Settings& settings);

std::unique_ptr<Attack> makeGradientSteps(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeNoise(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeApgd(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeDeepFool(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeCarliniWagner(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeJsma(Problem& problem, const Settings& settings);
std::unique_ptr<Attack> makeSquare(Problem& problem, const Settings& settings);

}  // namespace fgsm
