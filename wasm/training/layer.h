#pragma once

#include <vector>

#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

/// The parameters of one convolution or dense layer, or a quantity kept for each of them.
struct Layer {
  /// Of the weights: [neurons, rows, columns, channels].
  Shape shape;
  Buffer weights;
  Buffer bias;
};

using Layers = std::vector<Layer>;

inline Layers zerosLike(const Layers& layers) {
  Layers zeros;
  for (const Layer& layer : layers) {
    zeros.push_back({layer.shape, Buffer(layer.weights.size()), Buffer(layer.bias.size())});
  }
  return zeros;
}

}  // namespace fgsm
