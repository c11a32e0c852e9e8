#pragma once

#include <memory>
#include <span>

#include "autodiff/value.h"

namespace fgsm {

/// A graph and its reverse pass, fused, with constants packed and memory planned: running it allocates nothing.
/// It keeps no reference to the graph, so dropping that frees the unpacked weights.
class Program {
 public:
  /// `wanted` are those `inputs` whose gradient `backward` computes. No other gradient costs anything.
  Program(const Value& output, const Values& inputs, const Values& wanted);
  ~Program();

  /// Where to write input `index`. It starts as zeros and keeps what is written.
  std::span<float> input(size_t index);

  /// The output alone.
  std::span<const float> evaluate();
  /// The output, keeping what `backward` needs until the next `evaluate` or `forward`.
  std::span<const float> forward();
  /// Computes the gradients of cotangent · output. One `forward` serves any number of these.
  void backward(std::span<const float> cotangent);
  /// The gradient for `wanted[index]`.
  std::span<const float> gradient(size_t index) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace fgsm
