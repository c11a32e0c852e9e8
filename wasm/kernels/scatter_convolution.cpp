#include <algorithm>
#include <vector>

#include "kernels/conv_methods.h"
#include "kernels/matrix.h"
#include "kernels/simd.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

/// Works on bands of the input's rows, one row of taps at a time, so that no product is computed twice and no two
/// threads add to one pixel.
class ScatterConvolution final : public Convolution {
 public:
  explicit ScatterConvolution(const ConvShape& shape)
      : shape_(shape),
        share_stride_(roundUp(shape.window.columns.taps * shape.groupInputs(), PackedMatrix::kTileColumns)),
        weights_(static_cast<size_t>(shape.groups) * shape.window.rows.taps, shape.groupOutputs(), share_stride_) {
    const size_t stride = shape.window.rows.stride;
    const size_t pixels = std::max<size_t>(8192 / share_stride_, 96);
    const uint64_t work = uint64_t{shape.output.imageSize()} * shape.patchSize();
    bands_ = Partition(shape.input.rows(), divideUp(pixels, shape.output.width) * stride, work / shape.input.height);
    const size_t rows = std::min<size_t>(divideUp(bands_.largest(), stride), shape.output.height);
    reserveScratch(uint64_t{rows} * shape.output.width * share_stride_);
    listRuns();
  }

  void pack(const Filter& filter, const float* /*bias*/) override {
    const size_t inputs = shape_.groupInputs();
    for (int group = 0; group < shape_.groups; ++group) {
      for (int row = 0; row < shape_.window.rows.taps; ++row) {
        for (int column = 0; column < shape_.window.columns.taps; ++column) {
          weights(group, row)
              .set(0, shape_.groupOutputs(), column * inputs, inputs, filter.at(group, row, column),
                   filter.output_stride, filter.input_stride);
        }
      }
    }
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    const Images& in = shape_.input;
    bands_.run([&](size_t begin, size_t end, float* scratch) {
      simd::fill((end - begin) * in.rowSize(), output + begin * in.rowSize(), 0);
      forEachBand(begin, end, in.height, [&](size_t image, Interval rows) {
        addBand(inputs[0] + image * shape_.output.imageSize(), output + image * in.imageSize(), rows, scratch);
      });
      epilogue.finish(begin * in.rowSize(), end * in.rowSize());
    });
  }

 private:
  PackedMatrix weights(int group, int row) { return weights_[group * shape_.window.rows.taps + row]; }

  void addBand(const float* gradient, float* image, Interval band, float* shares) {
    const Images& out = shape_.output;
    const Slide& slide = shape_.window.rows;
    for (int tap = 0; tap < slide.taps; ++tap) {
      const Interval rows = slide.positionsOver(tap, out.height, band);
      for (int group = 0; group < shape_.groups && rows.size() > 0; ++group) {
        const float* first = gradient + rows.begin * out.rowSize() + group * shape_.groupOutputs();
        weights(group, tap)
            .multiply(static_cast<size_t>(rows.size()) * out.width, {first, static_cast<size_t>(out.channels)},
                      {shares, share_stride_});
        addShares(shares, rows.size(),
                  image + slide.pixel(rows.begin, tap) * shape_.input.rowSize() + group * shape_.groupInputs());
      }
    }
  }

  /// Neighbouring windows overlap, and a load that straddles a recent store stalls. So the windows of a row are taken
  /// in several rounds, in each of which they lie apart.
  void listRuns() {
    const Slide& slide = shape_.window.columns;
    const size_t inputs = shape_.groupInputs();
    const bool adjacent = shape_.groups == 1 && slide.dilation == 1;
    const int rounds = static_cast<int>(divideUp(slide.reach() + simd::kLanes - 1, slide.stride));
    for (int round = 0; round < rounds; ++round) {
      for (int x = round; x < shape_.output.width; x += rounds) {
        const Interval taps = slide.tapsInside(x, shape_.input.width);
        const int taps_per_run = adjacent ? taps.size() : 1;
        for (int tap = taps.begin; tap < taps.end; tap += taps_per_run) {
          runs_.push_back({x * share_stride_ + tap * inputs,
                           static_cast<size_t>(slide.pixel(x, tap)) * shape_.input.channels, taps_per_run * inputs});
        }
      }
    }
  }

  void addShares(const float* shares, size_t rows, float* image) const {
    const size_t from_step = shape_.output.width * share_stride_;
    const size_t to_step = shape_.window.rows.stride * shape_.input.rowSize();
    for (; rows > 0; --rows, shares += from_step, image += to_step) {
      for (const Run& run : runs_) simd::accumulate(run.size, image + run.to, shares + run.from);
    }
  }

  /// Floats to add from a row of shares onto a row of the image.
  struct Run {
    size_t from;
    size_t to;
    size_t size;
  };

  ConvShape shape_;
  /// A share is what one pixel of the output's gradient adds to one row of its window.
  size_t share_stride_;
  PackedMatrices weights_;
  Partition bands_;
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Convolution> makeScatterConvolution(const ConvShape& shape) {
  return std::make_unique<ScatterConvolution>(shape);
}

}  // namespace fgsm
