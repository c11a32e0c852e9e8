#include "kernels/pooling.h"

#include <algorithm>
#include <vector>

#include "kernels/simd.h"
#include "kernels/threads.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::kLanes;

/// The part of a window that lies on the image along one axis, in floats from the image's start.
struct Extent {
  size_t begin;
  size_t end;
};

class Pooling : public Kernel {
 protected:
  explicit Pooling(const Sweep& sweep)
      : sweep_(sweep),
        row_step_(sweep.window.rows.dilation * sweep.input.rowSize()),
        column_step_(static_cast<size_t>(sweep.window.columns.dilation) * sweep.input.channels),
        rows_(extents(sweep.window.rows, sweep.output.height, sweep.input.height, sweep.input.rowSize())),
        columns_(extents(sweep.window.columns, sweep.output.width, sweep.input.width, sweep.input.channels)) {}

  uint64_t rowCost(const Images& images) const { return images.rowSize() * kMoveCost * sweep_.window.taps() / 2; }

  Sweep sweep_;
  size_t row_step_;
  size_t column_step_;
  std::vector<Extent> rows_;
  std::vector<Extent> columns_;

 private:
  static std::vector<Extent> extents(const Slide& slide, int positions, int extent, size_t pixel_size) {
    std::vector<Extent> extents(positions);
    for (int i = 0; i < positions; ++i) {
      const Interval taps = slide.tapsInside(i, extent);
      extents[i] = {slide.pixel(i, taps.begin) * pixel_size, (slide.pixel(i, taps.end - 1) + 1) * pixel_size};
    }
    return extents;
  }
};

class MaxPool final : public Pooling {
 public:
  explicit MaxPool(const Sweep& sweep)
      : Pooling(sweep), bands_(sweep.output.rows(), 4096 / sweep.output.rowSize(), rowCost(sweep.output)) {}

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    const Images& out = sweep_.output;
    bands_.run([&](size_t begin, size_t end, float*) {
      for (size_t row = begin; row < end; ++row) {
        poolRow(inputs[0] + row / out.height * sweep_.input.imageSize(), rows_[row % out.height],
                output + row * out.rowSize());
      }
      epilogue.finish(begin * out.rowSize(), end * out.rowSize());
    });
  }

 private:
  void poolRow(const float* image, Extent rows, float* target) const {
    const size_t channels = sweep_.input.channels;
    const size_t row_step = row_step_;
    const size_t column_step = column_step_;
    for (const Extent columns : columns_) {
      simd::forChannelBlocks<4>(channels, [&]<size_t Vectors>(size_t channel, simd::Block<Vectors> maxima) {
        maxima.load(image + rows.begin + columns.begin + channel);
        for (size_t row = rows.begin; row < rows.end; row += row_step) {
          for (size_t column = columns.begin; column < columns.end; column += column_step) {
            const float* from = image + row + column + channel;
            for (size_t i = 0; i < Vectors; ++i) maxima[i] = simd::max(simd::load(from + i * kLanes), maxima[i]);
          }
        }
        maxima.store(target + channel, channels - channel);
      });
      target += channels;
    }
  }

  Partition bands_;
};

/// Finds each maximum again, which costs no more than storing its place would, and leaves the forward pass alone.
class MaxPoolGradient final : public Pooling {
 public:
  explicit MaxPoolGradient(const Sweep& sweep)
      : Pooling(sweep),
        bands_(sweep.input.rows(),
               std::max<size_t>(8192 / sweep.input.rowSize(), size_t{4} * sweep.window.rows.reach()),
               rowCost(sweep.input), sweep.window.rows.stride) {}

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    const Images& in = sweep_.input;
    const Images& out = sweep_.output;
    bands_.run([&](size_t begin, size_t end, float*) {
      simd::fill((end - begin) * in.rowSize(), output + begin * in.rowSize(), 0);
      forEachBand(begin, end, in.height, [&](size_t image, Interval band) {
        const Interval positions = sweep_.window.rows.positionsTouching(out.height, band);
        for (int y = positions.begin; y < positions.end; ++y) {
          const size_t row = image * out.imageSize() + y * out.rowSize();
          routeRow(inputs[0] + image * in.imageSize(), inputs[1] + row, inputs[2] + row,
                   output + image * in.imageSize(), {rows_[y].begin, std::min(rows_[y].end, band.end * in.rowSize())},
                   band.begin * in.rowSize());
        }
      });
      epilogue.finish(begin * in.rowSize(), end * in.rowSize());
    });
  }

 private:
  /// Rows before `band_start` belong to another band: they can win, but nothing is added to them here.
  void routeRow(const float* image, const float* pooled, const float* gradient, float* target, Extent rows,
                size_t band_start) const {
    const size_t channels = sweep_.input.channels;
    const size_t row_step = row_step_;
    const size_t column_step = column_step_;
    for (const Extent columns : columns_) {
      simd::forChannelBlocks<4>(channels, [&]<size_t Vectors>(size_t channel, simd::Block<Vectors> unclaimed) {
        simd::Block<Vectors> maxima;
        maxima.load(pooled + channel);
        unclaimed.load(gradient + channel);
        for (size_t row = rows.begin; row < rows.end; row += row_step) {
          for (size_t column = columns.begin; column < columns.end; column += column_step) {
            const float* from = image + row + column + channel;
            simd::Block<Vectors> claimed;
            for (size_t i = 0; i < Vectors; ++i) {
              const simd::Mask wins = simd::load(from + i * kLanes) == maxima[i];
              claimed[i] = simd::keep(unclaimed[i], wins);
              unclaimed[i] = simd::keep(unclaimed[i], ~wins);
            }
            if (row < band_start) continue;
            float* to = target + row + column + channel;
            for (size_t i = 0; i < Vectors; ++i) claimed[i] += simd::load(to + i * kLanes);
            claimed.store(to, channels - channel);
          }
        }
      });
      pooled += channels;
      gradient += channels;
    }
  }

  Partition bands_;
};

}  // namespace

std::unique_ptr<Kernel> makeMaxPool(const Sweep& sweep) { return std::make_unique<MaxPool>(sweep); }
std::unique_ptr<Kernel> makeMaxPoolGradient(const Sweep& sweep) { return std::make_unique<MaxPoolGradient>(sweep); }

}  // namespace fgsm
