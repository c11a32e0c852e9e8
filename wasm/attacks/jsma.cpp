#include <algorithm>
#include <array>

#include "attacks/attack.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using simd::Floats;

/// A step changes a pair of values, and one more for every so many steps taken, so that a photo needs few gradients.
constexpr size_t kStepsPerExtraValue = 50;
constexpr size_t kMostValuesPerStep = 64;

/// The saliency map attack (Papernot et al. 2016), on probabilities. They sum to one, so the other classes lose
/// exactly what the wanted one gains, and the most salient pair is the two most salient values: no search over pairs.
/// A value may rise or fall, and its saliency is what the linearised model gains from the room that it has.
class Jsma final : public Attack {
 public:
  Jsma(Problem& problem, const Settings& settings) : Attack(problem, settings), x_(problem.original()) {}

 private:
  struct Choice {
    size_t index;
    float saliency;
  };

  bool step() override {
    const bool moved = step_ > 0 || (!problem_.goal().met(problem_.originalLogits()) && move(problem_.originalSlope()));
    const bool last = ++step_ == settings_.steps || !moved;
    visit(x_, !last);
    return !last && !current_.fooled && move(slope());
  }

  /// Changes the most salient of the values that are still untouched. False if none would help.
  bool move(ConstPixels slope) {
    const float reach = std::min(settings_.step_size, ball_.radius());
    const auto saliency = [reach](Floats g, Floats x, Floats original) {
      const Floats moved = simd::clamp(x + reach * simd::sign(g), simd::splat(0), simd::splat(1));
      return simd::keep(g * (moved - x), x == original);
    };
    simd::map(x_.size(), saliencies_.data(), saliency, slope.data(), x_.data(), original().data());

    std::array<Choice, kMostValuesPerStep> choices{};
    const size_t count = std::min(2 + step_ / kStepsPerExtraValue, kMostValuesPerStep);
    for (size_t i = 0; i < x_.size(); ++i) {
      if (saliencies_[i] <= choices[count - 1].saliency) continue;
      size_t place = count - 1;
      for (; place > 0 && saliencies_[i] > choices[place - 1].saliency; --place) choices[place] = choices[place - 1];
      choices[place] = {i, saliencies_[i]};
    }
    for (const Choice& choice : choices) {
      if (choice.saliency > 0) x_[choice.index] += slope[choice.index] > 0 ? reach : -reach;
    }
    return choices[0].saliency > 0;
  }

  Buffer x_;
  Buffer saliencies_ = imageBuffer();
  int step_ = 0;
};

}  // namespace

std::unique_ptr<Attack> makeJsma(Problem& problem, const Settings& settings) {
  return std::make_unique<Jsma>(problem, settings);
}

}  // namespace fgsm
