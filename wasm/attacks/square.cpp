#include <algorithm>
#include <array>
#include <cmath>

#include "attacks/attack.h"

namespace fgsm {
namespace {

/// The share of the picture that the first squares cover.
constexpr double kFirstArea = 0.8;
/// The area halves at each of these points, of 10,000 in a whole run.
constexpr std::array kHalvings = {10, 50, 200, 500, 1000, 2000, 4000, 6000, 8000};
/// How often a square is drawn again because it would change nothing, or lies outside the mask.
constexpr int kRedraws = 16;
/// Under L2 the start is a grid of bumps, this many along the shorter side.
constexpr int kStartTiles = 5;

struct Square {
  int top;
  int left;
  int side;
};

/// Two bumps of opposite sign, side by side, at a cell of a square.
float twinBumps(int row, int column, int side) {
  const int half = side / 2;
  const int centre = row < half ? half / 2 : half + (side - half) / 2;
  const int ring = std::max(std::abs(row - centre), std::abs(column - half));
  return (row < half ? 1.0F : -1.0F) * (1.0F / (ring + 0.6F) - 1.0F / (half + 1.6F));
}

/// Square Attack (Andriushchenko et al. 2020): a random search that redraws one square at a time and keeps the change
/// if the margin improves. It asks the model for no gradient.
class SquareSearch final : public Attack {
 public:
  SquareSearch(Problem& problem, const Settings& settings) : Attack(problem, settings), size_(problem.size()) {}

 private:
  bool step() override {
    if (settings_.norm == Norm::Linf) {
      step_ == 0 ? drawStripes() : redrawSquare();
    } else {
      step_ == 0 ? drawTiles() : moveBump();
      problem_.maskSlope(x_);
      ascend(Norm::L2, x_, original(), x_, ball_.radius());
    }
    visit(x_, false);
    const float lead = problem_.goal().contest(current_.logits).lead(current_.logits);
    if (step_ == 0 || lead > kept_lead_) {
      kept_lead_ = lead;
      std::swap(kept_, x_);
    }
    return ++step_ < settings_.steps && !current_.fooled;
  }

  void drawStripes() {
    for (size_t column = 0; column < size_.rowSize(); ++column) {
      const float change = random_.sign() * ball_.radius();
      for (size_t i = column; i < x_.size(); i += size_.rowSize()) x_[i] = original()[i] + change;
    }
  }

  void redrawSquare() {
    copy(x_, kept_);
    const int side = currentSide(1);
    bool changed = false;
    for (int draw = 0; draw < kRedraws && !changed; ++draw) {
      const Square square = drawSquare(side);
      for (int channel = 0; channel < size_.channels; ++channel) {
        const float change = random_.sign() * ball_.radius();
        forCells(square, channel, [&](size_t i, int, int) {
          x_[i] = std::clamp(original()[i] + change, 0.0F, 1.0F);
          changed = changed || std::abs(x_[i] - kept_[i]) > ball_.radius() / 2;
        });
      }
    }
  }

  // Under L2, x_ holds the change alone until `step` scales it to epsilon and adds the original.
  void drawTiles() {
    const int side = std::max(std::min(size_.width, size_.height) / kStartTiles, 1);
    for (int top = size_.height % side / 2; top + side <= size_.height; top += side) {
      for (int left = size_.width % side / 2; left + side <= size_.width; left += side) {
        for (int channel = 0; channel < size_.channels; ++channel) addBumps({top, left, side}, channel);
      }
    }
  }

  /// Empties one square, and spends what that frees, with whatever clamping left unspent, on bumps in another.
  void moveBump() {
    combine(x_, 1, kept_, -1, original());
    const double length = l2Norm(x_);
    const double unspent = std::max(ball_.radius() * ball_.radius() - length * length, 0.0) / size_.channels;
    const int side = currentSide(3);
    const Square receiver = drawSquare(side);
    const Square giver = drawSquare(side);
    for (int channel = 0; channel < size_.channels; ++channel) {
      const double given = rescale(giver, channel, 0);
      const double budget = unspent + given + rescale(receiver, channel, 1);
      addBumps(receiver, channel);
      rescale(receiver, channel, std::sqrt(budget));
    }
  }

  /// Gives one channel of a square this length. Returns the squared length that it had.
  double rescale(Square square, int channel, double length) {
    double squares = 0;
    forCells(square, channel, [&](size_t i, int, int) { squares += static_cast<double>(x_[i]) * x_[i]; });
    if (squares > 0) {
      forCells(square, channel, [&, factor = length / std::sqrt(squares)](size_t i, int, int) { x_[i] *= factor; });
    }
    return squares;
  }

  /// Adds twin bumps of length one, with a random sign and orientation.
  void addBumps(Square square, int channel) {
    float squares = 0;
    forCells(square, channel, [&](size_t, int row, int column) {
      const float height = twinBumps(row, column, square.side);
      squares += height * height;
    });
    const float factor = random_.sign() / std::sqrt(squares);
    const bool turned = random_.sign() > 0;
    forCells(square, channel, [&](size_t i, int row, int column) {
      x_[i] += factor * (turned ? twinBumps(column, row, square.side) : twinBumps(row, column, square.side));
    });
  }

  int currentSide(int smallest) const {
    double area = kFirstArea * size_.width * size_.height;
    for (const int point : kHalvings) area /= step_ * 10000.0 / settings_.steps > point ? 2 : 1;
    return std::min({std::max(static_cast<int>(std::nearbyint(std::sqrt(area))), smallest), size_.width, size_.height});
  }

  Square drawSquare(int side) {
    for (int draw = 1;; ++draw) {
      const auto top = static_cast<int>(random_.below(size_.height - side + 1));
      const auto left = static_cast<int>(random_.below(size_.width - side + 1));
      const size_t centre = static_cast<size_t>(top + side / 2) * size_.width + left + side / 2;
      if (draw == kRedraws || problem_.mayChange(centre)) return {top, left, side};
    }
  }

  template <class Visit>
  void forCells(Square square, int channel, const Visit& visit) const {
    for (int row = 0; row < square.side; ++row) {
      size_t i = (square.top + row) * size_.rowSize() + square.left * size_.channels + channel;
      for (int column = 0; column < square.side; ++column, i += size_.channels) visit(i, row, column);
    }
  }

  ImageSize size_;
  Buffer x_ = imageBuffer();
  Buffer kept_ = imageBuffer();
  float kept_lead_ = 0;
  int step_ = 0;
};

}  // namespace

std::unique_ptr<Attack> makeSquare(Problem& problem, const Settings& settings) {
  return std::make_unique<SquareSearch>(problem, settings);
}

}  // namespace fgsm
