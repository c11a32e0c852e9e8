#include <algorithm>

#include "kernels/convolution.h"
#include "kernels/patches.h"
#include "kernels/simd.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

/// gradientᵀ · patches, summed over blocks of pixels.
class WeightGradient final : public Kernel {
 public:
  explicit WeightGradient(const ConvShape& shape)
      : shape_(shape),
        patches_(shape),
        block_(std::min<size_t>(shape.output.pixels(), 128)),
        packed_size_(PackedMatrix::sizeFor(block_, shape.patchSize())),
        group_size_(shape.groupOutputs() * shape.patchSize()) {
    reserveScratch(packed_size_ + uint64_t{block_} * shape.groupOutputs() + group_size_ + patches_.scratchFor(block_));
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    const size_t patch_size = shape_.patchSize();
    const size_t outputs = shape_.groupOutputs();
    const size_t channels = shape_.output.channels;
    float* packed = sharedScratch();
    float* transposed = packed + packed_size_;
    float* product = transposed + block_ * outputs;
    float* gathered = product + group_size_;

    for (size_t begin = 0; begin < shape_.output.pixels(); begin += block_) {
      const size_t count = std::min(block_, shape_.output.pixels() - begin);
      const PackedMatrix right(packed, count, patch_size);
      right.setBias(nullptr);
      for (int group = 0; group < shape_.groups; ++group) {
        const Rows<const float> patches = patches_.gather(inputs[0], group, begin, begin + count, gathered);
        right.set(0, count, 0, patch_size, patches.data, static_cast<ptrdiff_t>(patches.stride), 1);
        transposeMatrix(count, outputs, {inputs[1] + begin * channels + group * outputs, channels},
                        {transposed, count});
        float* total = output + group * group_size_;
        right.multiply(outputs, {transposed, count}, {begin == 0 ? total : product, patch_size});
        if (begin > 0) simd::accumulate(group_size_, total, product);
      }
    }
    epilogue.finishAll(shape_.groups * group_size_);
  }

 private:
  ConvShape shape_;
  Patches patches_;
  size_t block_;
  uint64_t packed_size_;
  size_t group_size_;
};

}  // namespace

std::unique_ptr<Kernel> makeWeightGradient(const ConvShape& shape) { return std::make_unique<WeightGradient>(shape); }

}  // namespace fgsm
