#pragma once

#include <memory>

#include "autodiff/function.h"
#include "image/pixels.h"
#include "image/taps.h"

namespace fgsm {

/// A loaded model. JavaScript holds it as `LoadedModel.handle` and passes it to functions that take a `Model&`.
struct Model {
  /// From interleaved pixels in [0, 1] at the size `input` to logits. Normalisation is inside it.
  std::unique_ptr<Function> network;
  ImageSize input;
  ResizeRule resize;
};

}  // namespace fgsm
