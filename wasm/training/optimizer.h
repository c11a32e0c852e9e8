#pragma once

#include <cstdint>
#include <limits>

#include "training/layer.h"

namespace fgsm {

struct OptimizerOptions {
  /// Adam (Kingma and Ba 2015) with the paper's constants, or else SGD.
  bool adam = true;
  /// For SGD.
  float momentum = 0;
  /// Of the weights; biases are neither decayed nor constrained.
  float weight_decay = 0;
  float max_norm = std::numeric_limits<float>::infinity();
};

/// Descends on the parameters, by the same formulas as torch.optim's SGD and Adam.
class Optimizer {
 public:
  Optimizer(const Layers& layers, const OptimizerOptions& options);

  /// Fails, with the layers untouched, if a gradient is not finite.
  void update(Layers& layers, const Layers& gradients, float learning_rate);

 private:
  OptimizerOptions options_;
  /// SGD's velocity or Adam's first moment.
  Layers means_;
  Layers squares_;
  /// Adam's decay rates to the power of the number of updates.
  double mean_bias_ = 1;
  double square_bias_ = 1;
};

}  // namespace fgsm
