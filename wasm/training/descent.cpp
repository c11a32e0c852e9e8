#include "training/descent.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "attacks/ball.h"
#include "attacks/loss.h"
#include "kernels/simd.h"
#include "tensor/error.h"

namespace fgsm {
namespace {

/// An example that is right by this much adds nothing that float32 could show, and would fill the backward pass with
/// subnormal numbers, which are slow.
constexpr double kNegligibleScale = 1e-12;

Values inputsOf(const Trainable::Graph& graph) {
  Values inputs = graph.parameters;
  inputs.insert(inputs.begin(), graph.pixels);
  return inputs;
}

}  // namespace

Descent::Pass::Pass(const Trainable::Graph& graph, const Values& wanted)
    : program(graph.logits, inputsOf(graph), wanted) {}

Descent::Descent(Trainable& model, const OptimizerOptions& options, int example_count, int batch_size, uint64_t seed)
    : model_(model),
      part_size_(model.partSize(batch_size)),
      image_size_(elementCount(model.imageShape())),
      output_size_(model.outputSize()),
      graph_(model.batched(part_size_)),
      by_parameters_(graph_, graph_.parameters),
      optimizer_(model.layers(), options),
      gradients_(zerosLike(model.layers())),
      random_(seed),
      order_(example_count),
      clean_(graph_.pixels.size()),
      images_(graph_.pixels.size()),
      cotangent_(graph_.logits.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

// Fisher and Yates's shuffle, one swap at a time.
int Descent::draw() {
  const size_t place = drawn_;
  drawn_ = (drawn_ + 1) % order_.size();
  std::swap(order_[place], order_[place + random_.below(order_.size() - place)]);
  return order_[place];
}

void Descent::add(std::span<const float> pixels, size_t label) {
  if (pixels.size() != image_size_ || std::cmp_equal(labels_.size(), part_size_)) {
    fail(ErrorCode::InvalidImage, "An example of ", pixels.size(), " values does not fit ", graph_.pixels.shape());
  }
  for (Buffer* to : {&clean_, &images_}) std::ranges::copy(pixels, to->data() + labels_.size() * image_size_);
  labels_.push_back(label);
}

std::span<const float> Descent::run(Pass& pass, bool for_backward) {
  Program& program = pass.program;
  if (!std::exchange(pass.has_parameters, true)) {
    for (size_t input = 1; const Layer& layer : model_.layers()) {
      std::ranges::copy(layer.weights, program.input(input++).begin());
      std::ranges::copy(layer.bias, program.input(input++).begin());
    }
  }
  std::ranges::copy(images_, program.input(0).begin());
  const std::span<const float> logits = for_backward ? program.forward() : program.evaluate();
  if (!std::ranges::all_of(logits, [](float logit) { return std::isfinite(logit); })) {
    fail(ErrorCode::NotFinite, "Training diverged: the model's output is not finite. Lower learningRate.");
  }
  // The rows that a short last part leaves unused count for nothing.
  std::ranges::fill(cotangent_, 0.0F);
  return logits;
}

Tally Descent::learn(float weight) {
  const std::span<const float> logits = run(by_parameters_, weight != 0);
  Tally tally;
  for (size_t row = 0; row < labels_.size(); ++row) {
    const auto own = logits.subspan(row * output_size_, output_size_);
    const Loss loss = crossEntropy(own, labels_[row], cotangentRow(row));
    const double scale = loss.gradientScale();
    for (float& slope : cotangentRow(row)) slope *= scale < kNegligibleScale ? 0 : static_cast<float>(weight * scale);
    tally.loss += loss.value();
    tally.correct += static_cast<int>(winner(own) == labels_[row]);
  }
  if (weight == 0) return tally;

  Program& program = by_parameters_.program;
  program.backward(cotangent_);
  for (size_t index = 0; Layer& sum : gradients_) {
    simd::accumulate(sum.weights.size(), sum.weights.data(), program.gradient(index++).data());
    simd::accumulate(sum.bias.size(), sum.bias.data(), program.gradient(index++).data());
  }
  return tally;
}

void Descent::update(float learning_rate) {
  optimizer_.update(model_.layers(), gradients_, learning_rate);
  for (Layer& sum : gradients_) {
    std::ranges::fill(sum.weights, 0.0F);
    std::ranges::fill(sum.bias, 0.0F);
  }
  by_parameters_.has_parameters = false;
  if (by_pixels_) by_pixels_->has_parameters = false;
}

void Descent::stepAlong(std::span<const float> slope, double epsilon, float step_size) {
  const std::span<float> x = filled(images_);
  ascend(Norm::Linf, x, x, slope.first(x.size()), step_size);
  Ball(Norm::Linf, epsilon, filled(clean_)).project(x);
}

void Descent::scatter(double epsilon) { Ball(Norm::Linf, epsilon, filled(clean_)).sample(filled(images_), random_); }

void Descent::climb(double epsilon, float step_size) {
  if (!by_pixels_) by_pixels_.emplace(graph_, Values{graph_.pixels});
  const std::span<const float> logits = run(*by_pixels_, true);
  for (size_t row = 0; row < labels_.size(); ++row) {
    crossEntropy(logits.subspan(row * output_size_, output_size_), labels_[row], cotangentRow(row));
  }
  by_pixels_->program.backward(cotangent_);
  stepAlong(by_pixels_->program.gradient(0), epsilon, step_size);
}

void Descent::jitter(double epsilon) {
  Buffer slope(images_.size());
  fillWithNoise(Norm::Linf, slope, random_);
  stepAlong(slope, epsilon, static_cast<float>(epsilon));
}

}  // namespace fgsm
