#include "training/optimizer.h"

#include <cmath>
#include <span>

#include "kernels/simd.h"
#include "tensor/error.h"

namespace fgsm {
namespace {

using simd::Floats;
using simd::load;
using simd::splat;

constexpr double kMeanDecay = 0.9;
constexpr double kSquareDecay = 0.999;
constexpr float kAdamEpsilon = 1e-8F;

/// A dead neuron's numbers decay into the subnormal range, where many processors are a hundred times slower.
Floats flush(Floats x) { return simd::keep(x, simd::abs(x) > splat(1e-30F)); }

float sumOfSquares(std::span<const float> values) {
  Floats lanes = splat(0);
  size_t i = 0;
  for (; i + simd::kLanes <= values.size(); i += simd::kLanes) lanes += load(&values[i]) * load(&values[i]);
  float total = simd::sum(lanes);
  for (; i < values.size(); ++i) total += values[i] * values[i];
  return total;
}

/// Subtracts change(i, gradient) from the lanes at each i. The last lanes fall in the buffers' spare floats.
template <class Change>
void descend(Buffer& values, const Buffer& gradient, float decay, const Change& change) {
  float* data = values.data();
  const float* slopes = gradient.data();
  for (size_t i = 0, size = values.size(); i < size; i += simd::kLanes) {
    const Floats value = load(data + i);
    simd::store(data + i, flush(value - change(i, load(slopes + i) + decay * value)));
  }
}

/// Srivastava et al. 2014, section 5.1.
void limitNorms(Layer& layer, float max_norm) {
  const size_t fan_in = layer.weights.size() / layer.bias.size();
  for (float* neuron = layer.weights.begin(); neuron != layer.weights.end(); neuron += fan_in) {
    const float scale = max_norm / std::sqrt(sumOfSquares({neuron, fan_in}));
    if (scale < 1) simd::map(fan_in, neuron, [scale](Floats weights) { return weights * scale; }, neuron);
  }
}

}  // namespace

Optimizer::Optimizer(const Layers& layers, const OptimizerOptions& options)
    : options_(options), means_(zerosLike(layers)), squares_(options.adam ? zerosLike(layers) : Layers()) {}

void Optimizer::update(Layers& layers, const Layers& gradients, float learning_rate) {
  for (const Layer& gradient : gradients) {
    if (!std::isfinite(sumOfSquares(gradient.weights) + sumOfSquares(gradient.bias))) {
      fail(ErrorCode::NotFinite, "Training diverged: a gradient is not finite. Lower learningRate.");
    }
  }
  mean_bias_ *= kMeanDecay;
  square_bias_ *= kSquareDecay;
  const auto adam_rate = static_cast<float>(learning_rate / (1 - mean_bias_));
  const auto root_scale = static_cast<float>(1 / std::sqrt(1 - square_bias_));

  for (size_t index = 0; index < layers.size(); ++index) {
    for (Buffer Layer::* part : {&Layer::weights, &Layer::bias}) {
      const float decay = part == &Layer::weights ? options_.weight_decay : 0;
      float* means = (means_[index].*part).data();
      if (options_.adam) {
        float* squares = (squares_[index].*part).data();
        descend(layers[index].*part, gradients[index].*part, decay, [=](size_t i, Floats slope) {
          const Floats mean = flush(float{kMeanDecay} * load(means + i) + float{1 - kMeanDecay} * slope);
          const Floats square =
              flush(float{kSquareDecay} * load(squares + i) + float{1 - kSquareDecay} * slope * slope);
          simd::store(means + i, mean);
          simd::store(squares + i, square);
          return adam_rate * mean / (simd::sqrt(square) * root_scale + kAdamEpsilon);
        });
      } else {
        const float momentum = options_.momentum;
        descend(layers[index].*part, gradients[index].*part, decay, [=](size_t i, Floats slope) {
          const Floats velocity = flush(momentum * load(means + i) + slope);
          simd::store(means + i, velocity);
          return learning_rate * velocity;
        });
      }
    }
    if (std::isfinite(options_.max_norm)) limitNorms(layers[index], options_.max_norm);
  }
}

}  // namespace fgsm
