#pragma once

#include <cstddef>
#include <limits>
#include <span>

namespace fgsm {

struct Bounds {
  float low = -std::numeric_limits<float>::infinity();
  float high = std::numeric_limits<float>::infinity();
};

/// One pointer per input of an operator.
using Operands = const float* const*;

class PointwiseKernel;

/// The pointwise kernels that follow another kernel. They run on each range of its output while that is in cache.
class Epilogue {
 public:
  struct Step {
    const PointwiseKernel* kernel;
    Operands inputs;
    float* output;
  };

  Epilogue() = default;
  explicit Epilogue(std::span<const Step> steps) : steps_(steps) {}

  /// A kernel calls this once for every element, when it will touch those in [begin, end) no more.
  void finish(size_t begin, size_t end) const;
  /// `finish(0, size)`, shared among the threads.
  void finishAll(size_t size) const;

 private:
  std::span<const Step> steps_;
};

/// An operator made ready for one set of shapes. It may read `Buffer::kSpare` floats past an input's end.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void run(Operands inputs, float* output, const Epilogue& epilogue) = 0;
  /// Whether the kernel has its own copy of a constant input, and so ignores that operand.
  virtual bool hasPacked(size_t /*input*/) const { return false; }
  virtual const PointwiseKernel* asPointwise() const { return nullptr; }
};

/// A kernel whose output element i needs only element i of each input of the output's size. It may run in place.
class PointwiseKernel : public Kernel {
 public:
  explicit PointwiseKernel(size_t size) : size_(size) {}

  virtual void runRange(Operands inputs, float* output, size_t begin, size_t end) const = 0;
  void run(Operands inputs, float* output, const Epilogue& epilogue) final;
  const PointwiseKernel* asPointwise() const final { return this; }

 private:
  size_t size_;
};

}  // namespace fgsm
