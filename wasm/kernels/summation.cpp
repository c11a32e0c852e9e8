#include "kernels/summation.h"

#include <algorithm>

#include "kernels/simd.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

using simd::kLanes;

float sumRun(const float* x, size_t count) {
  simd::Floats sums{};
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) sums += simd::load(x + i);
  float total = simd::sum(sums);
  for (; i < count; ++i) total += x[i];
  return total;
}

void sumRows(const float* x, size_t count, size_t inner, float* total) {
  // Summing in batches keeps the rows in cache and the rounding error small.
  constexpr size_t kBatch = 64;
  simd::fill(inner, total, 0);
  for (size_t first = 0; first < count; first += kBatch) {
    simd::forChannelBlocks<4>(inner, [&]<size_t Vectors>(size_t channel, simd::Block<Vectors> sums) {
      for (size_t row = first; row < std::min(first + kBatch, count); ++row) {
        const float* from = x + row * inner + channel;
        for (size_t i = 0; i < Vectors; ++i) sums[i] += simd::load(from + i * kLanes);
      }
      for (size_t i = 0; i < Vectors; ++i) sums[i] += simd::load(total + channel + i * kLanes);
      sums.store(total + channel, inner - channel);
    });
  }
}

class Summation final : public Kernel {
 public:
  Summation(size_t outer, size_t count, size_t inner)
      : count_(count), inner_(inner), parts_(outer, 4096 / inner, kMoveCost * count * inner) {}

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    parts_.run([&](size_t begin, size_t end, float*) {
      for (size_t i = begin; i < end; ++i) {
        const float* x = inputs[0] + i * count_ * inner_;
        if (inner_ == 1) {
          output[i] = sumRun(x, count_);
        } else {
          sumRows(x, count_, inner_, output + i * inner_);
        }
      }
      epilogue.finish(begin * inner_, end * inner_);
    });
  }

 private:
  size_t count_;
  size_t inner_;
  Partition parts_;
};

}  // namespace

std::unique_ptr<Kernel> makeSummation(size_t outer, size_t count, size_t inner) {
  return std::make_unique<Summation>(outer, count, inner);
}

}  // namespace fgsm
