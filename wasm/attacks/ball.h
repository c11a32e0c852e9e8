#pragma once

#include <cstdint>

#include "attacks/random.h"
#include "attacks/vectors.h"

namespace fgsm {

enum class Norm : uint8_t { Linf, L2 };

/// x = from + a step of `length` in the direction that gains most along `slope`: its sign under L∞, its unit vector
/// under L2. A slope of zero gives no step. It may run in place.
void ascend(Norm norm, Pixels x, ConstPixels from, ConstPixels slope, float length);

/// What a linear function gains from the best step of length one: the L1 norm of its slope under L∞, else the L2 norm.
inline double dualNorm(Norm norm, ConstPixels slope) { return norm == Norm::Linf ? l1Norm(slope) : l2Norm(slope); }

/// A random slope, for `ascend`: uniform in [-1, 1] under L∞, and without a preferred direction under L2.
void fillWithNoise(Norm norm, Pixels slope, Random& random);

/// The images in [0, 1] within `epsilon` of `centre`, which the ball does not own. Epsilon may be infinite.
/// One gradient step is `ascend`, then `project`. For a batch, make one ball per image.
class Ball {
 public:
  Ball(Norm norm, double epsilon, ConstPixels centre);

  Norm norm() const { return norm_; }
  float radius() const { return radius_; }

  /// Moves x into the ball. Rounding errors never leave it outside.
  void project(Pixels x) const;
  /// Moves x, which lies in the ball, to an 8-bit image in the ball. The centre must be one, and under L∞ epsilon
  /// must be a whole number of levels.
  void roundToLevels(Pixels x) const;
  /// x = a point drawn uniformly from the ball around the centre, then clamped to [0, 1].
  void sample(Pixels x, Random& random) const;

 private:
  void projectLinf(Pixels x) const;
  void projectL2(Pixels x) const;
  float roundingThreshold(ConstPixels x) const;

  Norm norm_;
  double epsilon_;
  /// The largest float that does not exceed epsilon.
  float radius_;
  ConstPixels centre_;
};

}  // namespace fgsm
