#pragma once

#include "autodiff/op.h"
#include "kernels/window.h"

namespace fgsm {

struct ConvOptions {
  Window window;
  int groups = 1;
  /// The weights belong to the architecture, as in pooling, and training leaves them alone.
  bool fixed = false;
  /// Equal patches must give equal results, because a max-pool downstream breaks ties by position. `simplify` clears it
  /// where there is none, which allows faster arithmetic.
  bool keeps_ties = true;
};

/// Inputs: images [N, H, W, C], weights [O, rows, columns, C / groups] and bias [O].
class Conv final : public Op {
 public:
  explicit Conv(const ConvOptions& options) : options(options) {}
  const char* name() const override { return "Conv"; }
  Shape shape(const Values& inputs) const override;
  Value vjp(const Value& output, const Value& cotangent, size_t index) const override;
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& surroundings) const override;
  bool canClamp() const override { return true; }

  const ConvOptions options;
};

/// `bias` may be no value. The window's taps must be those of the weights.
Value conv(const Value& images, const Value& weights, const Value& bias, const ConvOptions& options);
/// x [..., K] by weights [O, K] gives [..., O]: a 1×1 convolution. `bias` may be no value.
Value dense(const Value& x, const Value& weights, const Value& bias);
/// The sum under each window of images [N, H, W, C]. Times a constant, it is an average pool.
Value sumPool(const Value& images, const Window& window);

}  // namespace fgsm
