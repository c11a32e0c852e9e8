#include "kernels/kernel.h"

#include <algorithm>

#include "kernels/threads.h"

namespace fgsm {

namespace {

/// Floats per operand that stay in the first-level cache from one step to the next.
constexpr size_t kChunk = 2048;

Partition chunksOf(size_t size) { return {size, 4 * kChunk, kMoveCost, 16}; }

}  // namespace

void Epilogue::finish(size_t begin, size_t end) const {
  for (; begin < end && !steps_.empty(); begin += kChunk) {
    for (const Step& step : steps_)
      step.kernel->runRange(step.inputs, step.output, begin, std::min(begin + kChunk, end));
  }
}

void Epilogue::finishAll(size_t size) const {
  if (!steps_.empty()) chunksOf(size).run([this](size_t begin, size_t end, float*) { finish(begin, end); });
}

void PointwiseKernel::run(Operands inputs, float* output, const Epilogue& epilogue) {
  chunksOf(size_).run([&](size_t begin, size_t end, float*) {
    runRange(inputs, output, begin, end);
    epilogue.finish(begin, end);
  });
}

}  // namespace fgsm
