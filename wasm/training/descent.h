#pragma once

#include <optional>
#include <span>

#include "attacks/random.h"
#include "autodiff/program.h"
#include "training/optimizer.h"
#include "training/trainable.h"

namespace fgsm {

/// Sums over the images of one part of a batch.
struct Tally {
  double loss = 0;
  int correct = 0;
};

/// One run of training, in pieces short enough for a page to stay responsive between them.
///
/// A step takes each part of its batch in turn: `add` its examples, `learn` from them, perturb them, `learn` again and
/// `clear`. Then it calls `update`. Since the gradients add up, the objective is the weighted sum of the losses.
class Descent {
 public:
  /// The model must outlive this.
  Descent(Trainable& model, const OptimizerOptions& options, int example_count, int batch_size, uint64_t seed);

  int partSize() const { return part_size_; }
  /// The index of the next example. Each comes once per epoch, in a fresh random order.
  int draw();

  void add(std::span<const float> pixels, size_t label);
  void clear() { labels_.clear(); }

  /// Adds `weight` times the gradient of each image's loss, by the parameters, to that of this step.
  Tally learn(float weight);
  void update(float learning_rate);

  // These perturb the images, within `epsilon` of how they were added.
  /// PGD's random start.
  void scatter(double epsilon);
  /// Up the sign of the loss's gradient by the pixels. One step of `epsilon` is FGSM.
  void climb(double epsilon, float step_size);
  /// The control: a step of `epsilon` with random signs.
  void jitter(double epsilon);

 private:
  /// A program for one part, whose inputs are the pixels and then the parameters.
  struct Pass {
    Pass(const Trainable::Graph& graph, const Values& wanted);
    Program program;
    bool has_parameters = false;
  };

  std::span<const float> run(Pass& pass, bool for_backward);
  std::span<float> filled(Buffer& images) { return {images.data(), labels_.size() * image_size_}; }
  std::span<float> cotangentRow(size_t row) { return {cotangent_.data() + row * output_size_, output_size_}; }
  void stepAlong(std::span<const float> slope, double epsilon, float step_size);

  Trainable& model_;
  int part_size_;
  size_t image_size_;
  size_t output_size_;
  Trainable::Graph graph_;
  Pass by_parameters_;
  /// Plain training never builds it.
  std::optional<Pass> by_pixels_;
  Optimizer optimizer_;
  Layers gradients_;
  Random random_;
  std::vector<int> order_;
  size_t drawn_ = 0;
  Buffer clean_;
  Buffer images_;
  std::vector<size_t> labels_;
  Buffer cotangent_;
};

}  // namespace fgsm
