#pragma once

#include <algorithm>

#include "autodiff/function.h"
#include "autodiff/program.h"

namespace fgsm {

/// A graph of one input as a differentiable function. Pass the output through `simplify` first.
class Network final : public Function {
 public:
  Network(const Value& input, const Value& output)
      : program_(output, {input}, {input}), input_size_(input.size()), output_size_(output.size()) {}

  size_t inputSize() const override { return input_size_; }
  size_t outputSize() const override { return output_size_; }

  std::span<const float> evaluate(std::span<const float> x) override {
    std::ranges::copy(x, program_.input(0).begin());
    return program_.evaluate();
  }
  std::span<const float> forward(std::span<const float> x) override {
    std::ranges::copy(x, program_.input(0).begin());
    return program_.forward();
  }
  std::span<const float> backward(std::span<const float> cotangent) override {
    program_.backward(cotangent);
    return program_.gradient(0);
  }

 private:
  Program program_;
  size_t input_size_;
  size_t output_size_;
};

}  // namespace fgsm
