#include <algorithm>

#include "kernels/conv_methods.h"
#include "kernels/patches.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

class PatchConvolution final : public Convolution {
 public:
  PatchConvolution(const ConvShape& shape, Bounds bounds)
      : shape_(shape),
        bounds_(bounds),
        patches_(shape),
        weights_(shape.groups, shape.patchSize(), shape.groupOutputs()),
        by_columns_(shape.groups == 1 && shape.output.pixels() <= PackedMatrix::kTileRows) {
    // Enough pixels to fill the first-level cache, or to pay for fetching large weights.
    const size_t outputs = shape.output.channels;
    const size_t most = std::max<size_t>(8192 / (shape.patchSize() + outputs), 64);
    const uint64_t depth = shape.patchSize() + kMoveCost;
    parts_ = by_columns_ ? Partition(outputs, roundUp(outputs, PackedMatrix::kTileColumns),
                                     depth * PackedMatrix::kTileRows, PackedMatrix::kTileColumns)
                         : Partition(shape.output.pixels(), most, depth * outputs, PackedMatrix::kTileRows);
    reserveScratch(patches_.scratchFor(by_columns_ ? shape.output.pixels() : parts_.largest()));
  }

  void pack(const Filter& filter, const float* bias) override {
    const size_t inputs = shape_.groupInputs();
    const size_t outputs = shape_.groupOutputs();
    const int columns = shape_.window.columns.taps;
    for (int group = 0; group < shape_.groups; ++group) {
      weights_[group].setBias(bias != nullptr ? bias + group * outputs : nullptr);
      for (int tap = 0; tap < shape_.window.taps(); ++tap) {
        weights_[group].set(tap * inputs, inputs, 0, outputs, filter.at(group, tap / columns, tap % columns),
                            filter.input_stride, filter.output_stride);
      }
    }
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    const size_t channels = shape_.output.channels;
    if (by_columns_) {
      const size_t pixels = shape_.output.pixels();
      parts_.run([&](size_t begin, size_t end, float* scratch) {
        weights_[0]
            .slice(begin, end)
            .multiply(pixels, patches_.gather(inputs[0], 0, 0, pixels, scratch), {output + begin, channels}, bounds_);
      });
      epilogue.finishAll(pixels * channels);
      return;
    }
    parts_.run([&](size_t begin, size_t end, float* scratch) {
      for (int group = 0; group < shape_.groups; ++group) {
        weights_[group].multiply(end - begin, patches_.gather(inputs[0], group, begin, end, scratch),
                                 {output + begin * channels + group * shape_.groupOutputs(), channels}, bounds_);
      }
      epilogue.finish(begin * channels, end * channels);
    });
  }

 private:
  ConvShape shape_;
  Bounds bounds_;
  Patches patches_;
  PackedMatrices weights_;
  /// A dense layer has too few pixels to share among threads, so they share its outputs.
  bool by_columns_;
  Partition parts_;
};

}  // namespace

std::unique_ptr<Convolution> makePatchConvolution(const ConvShape& shape, Bounds bounds) {
  return std::make_unique<PatchConvolution>(shape, bounds);
}

}  // namespace fgsm
