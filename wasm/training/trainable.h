#pragma once

#include "autodiff/value.h"
#include "training/layer.h"

namespace fgsm {

/// Fails with `TooLarge` past what training can hold, which is about ten copies of each parameter.
void checkParameterCount(uint64_t count);

/// A classifier whose convolutions and dense layers can change. Its other constants stay as they are.
class Trainable {
 public:
  /// A graph in which the parameters are inputs.
  struct Graph {
    Value pixels;
    /// Each layer's weights, then its bias.
    Values parameters;
    Value logits;
  };

  /// `pixels` is [1, H, W, C] in [0, 1], and `logits` [1, K]. Fails if there is nothing to train.
  Trainable(const Value& pixels, const Value& logits);

  const Shape& imageShape() const { return graph_.pixels.shape(); }
  size_t outputSize() const { return graph_.logits.size(); }
  Layers& layers() { return layers_; }

  /// How many images go through the graph at once: the whole batch, or an equal part of a heavy one.
  int partSize(int batch_size) const {
    return static_cast<int>(divideUp(batch_size, divideUp(batch_size, largest_part_)));
  }
  /// The graph for one part's images.
  Graph batched(int count) const;
  /// The logits of one image, with the current parameters as constants.
  Value snapshot() const;

 private:
  Graph graph_;
  Layers layers_;
  int largest_part_;
};

}  // namespace fgsm
