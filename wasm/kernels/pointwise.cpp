#include "kernels/pointwise.h"

#include <algorithm>
#include <cstdint>

#include "kernels/simd.h"
#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::kLanes;

template <class Loop>
std::unique_ptr<Kernel> pointwise(size_t size, Loop loop) {
  class Looping final : public PointwiseKernel {
   public:
    Looping(size_t size, Loop loop) : PointwiseKernel(size), loop_(std::move(loop)) {}
    void runRange(Operands inputs, float* output, size_t begin, size_t end) const override {
      loop_(inputs, output, begin, end);
    }

   private:
    Loop loop_;
  };
  return std::make_unique<Looping>(size, std::move(loop));
}

/// Finds the runs of an operand that lie under runs of the output.
class Operand {
 public:
  Operand(const Broadcast& broadcast, size_t size) : inner_(broadcast.inner), period_(broadcast.repeats * inner_) {
    // A scalar or a few channels would make short runs, so a constant is written out many times over.
    constexpr size_t kShortestRun = 512;
    if (broadcast.repeats == 1) {
      inner_ = period_ = size;
    } else if (broadcast.constant.size() == inner_ && inner_ < kShortestRun) {
      tiled_ = Buffer(roundUp(std::min(kShortestRun, size), inner_));
      for (size_t i = 0; i < tiled_.size(); ++i) tiled_[i] = broadcast.constant[i % inner_];
      inner_ = tiled_.size();
    }
  }

  std::span<const float> runAt(const float* data, size_t index) const {
    const size_t within = index % inner_;
    return {(tiled_.size() > 0 ? tiled_.data() : data + index / period_ * inner_) + within, inner_ - within};
  }

 private:
  size_t inner_;
  size_t period_;
  Buffer tiled_;
};

constexpr size_t kMaskLanes = 16;

}  // namespace

std::unique_ptr<Kernel> makeCurve(size_t size, CurveLoop loop) {
  return pointwise(size, [loop](Operands inputs, float* output, size_t begin, size_t end) {
    loop(end - begin, inputs[0] + begin, output + begin);
  });
}

std::unique_ptr<Kernel> makeArithmetic(size_t size, ArithmeticLoop loop, const Broadcast& a, const Broadcast& b) {
  return pointwise(size, [loop, left = Operand(a, size), right = Operand(b, size)](Operands inputs, float* output,
                                                                                   size_t begin, size_t end) {
    while (begin < end) {
      const std::span<const float> x = left.runAt(inputs[0], begin);
      const std::span<const float> y = right.runAt(inputs[1], begin);
      const size_t count = std::min(std::min(x.size(), y.size()), end - begin);
      loop(count, x.data(), y.data(), output + begin);
      begin += count;
    }
  });
}

std::unique_ptr<Kernel> makeClamp(size_t size, Bounds bounds) {
  return pointwise(size, [bounds](Operands inputs, float* output, size_t begin, size_t end) {
    const Floats low = simd::splat(bounds.low);
    const Floats high = simd::splat(bounds.high);
    simd::map(end - begin, output + begin, [=](Floats x) { return simd::clamp(x, low, high); }, inputs[0] + begin);
  });
}

std::unique_ptr<Kernel> makeMask(size_t size, Bounds bounds) {
  return pointwise(size, [bounds](Operands inputs, float* output, size_t begin, size_t end) {
    const float* x = inputs[0] + begin;
    int8_t* mask = reinterpret_cast<int8_t*>(output) + begin;
    size_t count = end - begin;
    const Floats low = simd::splat(bounds.low);
    const Floats high = simd::splat(bounds.high);
    const auto between = [&](size_t vector) {
      const Floats value = simd::load(x + vector * kLanes);
      return v128_t((value > low) & (value < high));
    };
    for (; count >= kMaskLanes; count -= kMaskLanes, x += kMaskLanes, mask += kMaskLanes) {
      wasm_v128_store(mask, wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(between(0), between(1)),
                                                    wasm_i16x8_narrow_i32x4(between(2), between(3))));
    }
#pragma clang loop vectorize(disable)
    for (size_t i = 0; i < count; ++i) mask[i] = x[i] > bounds.low && x[i] < bounds.high ? -1 : 0;
  });
}

std::unique_ptr<Kernel> makeGate(size_t size) {
  return pointwise(size, [](Operands inputs, float* output, size_t begin, size_t end) {
    const float* x = inputs[0] + begin;
    const int8_t* mask = reinterpret_cast<const int8_t*>(inputs[1]) + begin;
    float* y = output + begin;
    size_t count = end - begin;
    for (; count >= kMaskLanes; count -= kMaskLanes, x += kMaskLanes, y += kMaskLanes, mask += kMaskLanes) {
      for (size_t half = 0; half < kMaskLanes; half += 2 * kLanes) {
        const v128_t shorts = wasm_i16x8_load8x8(mask + half);
        const Floats first = simd::keep(simd::load(x + half), wasm_i32x4_extend_low_i16x8(shorts));
        const Floats second = simd::keep(simd::load(x + half + kLanes), wasm_i32x4_extend_high_i16x8(shorts));
        simd::store(y + half, first);
        simd::store(y + half + kLanes, second);
      }
    }
#pragma clang loop vectorize(disable)
    for (size_t i = 0; i < count; ++i) y[i] = mask[i] != 0 ? x[i] : 0;
  });
}

}  // namespace fgsm
