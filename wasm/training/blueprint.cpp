#include "training/blueprint.h"

#include <cmath>

#include "attacks/random.h"
#include "ops/clamp.h"
#include "ops/conv.h"
#include "ops/max_pool.h"
#include "ops/reshape.h"

namespace fgsm {
namespace {

constexpr Slide kKernel = {.taps = 5, .before = 2, .after = 2};
constexpr Slide kPool = {.taps = 2, .stride = 2};
/// Makes up for the half of the variance that a ReLU removes (He et al. 2015).
constexpr float kReluGain = 2;

/// Makes the first weights of one model.
class Initialiser {
 public:
  /// The complement keeps these numbers apart from those that the same seed gives in training.
  explicit Initialiser(uint64_t seed) : random_(~seed) {}

  /// Uniform, with variance gain / fan-in.
  Value weights(const Shape& shape, float gain) {
    const size_t fan_in = product(shape, 1, shape.size());
    parameters_ += (uint64_t{fan_in} + 1) * shape[0];
    checkParameterCount(parameters_);
    Buffer values(elementCount(shape));
    const float bound = std::sqrt(3 * gain / static_cast<float>(fan_in));
    for (float& value : values) value = gain == 0 ? 0 : bound * (2 * random_.uniform() - 1);
    return Value::constant(shape, std::move(values));
  }

 private:
  Random random_;
  uint64_t parameters_ = 0;
};

}  // namespace

Trainable build(const Blueprint& blueprint) {
  Initialiser first(blueprint.seed);
  const Value pixels = Value::input({1, blueprint.input.height, blueprint.input.width, blueprint.input.channels});
  Value x = pixels;
  for (const int filters : blueprint.filters) {
    const Value weights = first.weights({filters, kKernel.taps, kKernel.taps, x.shape()[3]}, kReluGain);
    x = maxPool(relu(conv(x, weights, {}, {.window = {kKernel, kKernel}})), {kPool, kPool});
  }
  x = reshape(x, {1, static_cast<int>(x.size())});
  for (const int width : blueprint.hidden) x = relu(dense(x, first.weights({width, x.shape()[1]}, kReluGain), {}));
  // A linear model's loss is convex, so it starts from zero and its weights show only what it has learnt.
  const bool linear = blueprint.filters.empty() && blueprint.hidden.empty();
  return {pixels, dense(x, first.weights({blueprint.outputs, x.shape()[1]}, linear ? 0 : 1), {})};
}

}  // namespace fgsm
