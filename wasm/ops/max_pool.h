#pragma once

#include "autodiff/op.h"
#include "kernels/window.h"

namespace fgsm {

/// Padding never wins, and every window must touch the image. Of equal maxima the first gets the gradient, as in
/// PyTorch.
class MaxPool final : public Op {
 public:
  explicit MaxPool(const Window& window) : window(window) {}
  const char* name() const override { return "MaxPool"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;

  const Window window;
};

/// Images are [N, H, W, C].
Value maxPool(const Value& images, const Window& window);

}  // namespace fgsm
