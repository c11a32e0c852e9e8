#include <algorithm>
#include <numeric>
#include <vector>

#include "kernels/conv_methods.h"
#include "kernels/simd.h"
#include "kernels/threads.h"
#include "tensor/buffer.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::kLanes;

/// The positions along one axis whose sums have the same taps, each `source_step` pixels on from the one before.
struct Stretch {
  int first;
  int count;
  /// Taps `first_tap`, `first_tap + tap_step`, ... of the window.
  int first_tap;
  int taps;
  int first_source;
};

/// The terms along one axis of a depthwise convolution or its transpose, with those on padding or between strides left
/// out. XNNPACK has no depthwise kernel for the transpose.
struct AxisTerms {
  AxisTerms(const Slide& slide, int input_extent, int output_extent, bool transposed);

  int target_step = 1;
  int source_step = 1;
  int tap_step = 1;
  /// Pixels of the source from one term to the next.
  int term_step = 1;
  std::vector<Stretch> stretches;
};

AxisTerms::AxisTerms(const Slide& slide, int input_extent, int output_extent, bool transposed) {
  if (transposed) {
    target_step = slide.stride;
    tap_step = slide.stride / std::gcd(slide.stride, slide.dilation);
    term_step = -tap_step * slide.dilation / slide.stride;
  } else {
    source_step = slide.stride;
    term_step = slide.dilation;
  }
  const auto termsAt = [&](int target) {
    Stretch terms{target, 1, 0, 0, 0};
    for (int tap = slide.taps - 1; tap >= 0; --tap) {
      const int reached = target - slide.pixel(0, tap);
      const int source = transposed ? reached / slide.stride : slide.pixel(target, tap);
      if (transposed && reached % slide.stride != 0) continue;
      if (source >= 0 && source < (transposed ? output_extent : input_extent)) {
        terms = {target, 1, tap, terms.taps + 1, source};
      }
    }
    return terms;
  };
  const int extent = transposed ? input_extent : output_extent;
  for (int phase = 0; phase < std::min(target_step, extent); ++phase) {
    for (int target = phase; target < extent; target += target_step) {
      const Stretch terms = termsAt(target);
      if (target > phase && stretches.back().first_tap == terms.first_tap && stretches.back().taps == terms.taps) {
        ++stretches.back().count;
      } else {
        stretches.push_back(terms);
      }
    }
  }
}

/// Offsets, in floats, of one product of a sum.
struct Term {
  ptrdiff_t source;
  ptrdiff_t weight;
};

constexpr size_t kPixelBlock = 4;

class DepthwiseConvolution final : public Convolution {
 public:
  DepthwiseConvolution(const ConvShape& shape, Bounds bounds, bool transposed)
      : source_(transposed ? shape.output : shape.input),
        target_(transposed ? shape.input : shape.output),
        window_(shape.window),
        bounds_(bounds),
        rows_(window_.rows, shape.input.height, shape.output.height, transposed),
        columns_(window_.columns, shape.input.width, shape.output.width, transposed),
        row_terms_(target_.height),
        weights_(uint64_t{1U + window_.taps()} * target_.channels),
        bands_(target_.rows(), 4096 / target_.rowSize(),
               target_.rowSize() * (kMoveCost + 2 * uint64_t{1} * window_.taps())) {
    for (const Stretch& stretch : rows_.stretches) {
      for (int i = 0; i < stretch.count; ++i) {
        Stretch& row = row_terms_[stretch.first + i * rows_.target_step];
        row = stretch;
        row.first_source += i * rows_.source_step;
      }
    }
    reserveScratch(window_.taps() * uint64_t{sizeof(Term) / sizeof(float)});
  }

  /// The biases come first, then the channels of each tap.
  void pack(const Filter& filter, const float* bias) override {
    if (bias != nullptr) std::copy_n(bias, target_.channels, weights_.data());
    float* to = weights_.data() + target_.channels;
    for (int row = 0; row < window_.rows.taps; ++row) {
      for (int column = 0; column < window_.columns.taps; ++column) {
        for (int channel = 0; channel < target_.channels; ++channel) *to++ = *filter.at(channel, row, column);
      }
    }
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    bands_.run([&](size_t begin, size_t end, float* scratch) {
      for (size_t row = begin; row < end; ++row) {
        const float* image = inputs[0] + row / target_.height * source_.imageSize();
        for (const Stretch& columns : columns_.stretches) {
          const std::span<const Term> terms =
              listTerms(row_terms_[row % target_.height], columns, reinterpret_cast<Term*>(scratch));
          sumStretch(terms, image, output + (row * target_.width + columns.first) * target_.channels, columns.count);
        }
      }
      epilogue.finish(begin * target_.rowSize(), end * target_.rowSize());
    });
  }

 private:
  std::span<const Term> listTerms(const Stretch& rows, const Stretch& columns, Term* terms) const {
    Term* term = terms;
    for (int y = 0; y < rows.taps; ++y) {
      for (int x = 0; x < columns.taps; ++x) {
        const ptrdiff_t pixel =
            (rows.first_source + y * rows_.term_step) * source_.width + columns.first_source + x * columns_.term_step;
        const ptrdiff_t tap =
            (rows.first_tap + y * rows_.tap_step) * window_.columns.taps + columns.first_tap + x * columns_.tap_step;
        *term++ = {pixel * source_.channels, (tap + 1) * source_.channels};
      }
    }
    return {terms, term};
  }

  void sumStretch(std::span<const Term> terms, const float* source, float* target, size_t pixels) const {
    if (pixels < kPixelBlock) return sumPixels<1>(terms, source, target, pixels);
    sumPixels<kPixelBlock>(terms, source, target, pixels / kPixelBlock * kPixelBlock);
    const size_t done = pixels / kPixelBlock * kPixelBlock * target_.channels;
    sumPixels<1>(terms, source + done * columns_.source_step, target + done * columns_.target_step,
                 pixels % kPixelBlock);
  }

  /// Neighbouring pixels share each load of a weight.
  template <size_t Pixels>
  void sumPixels(std::span<const Term> terms, const float* source, float* target, size_t pixels) const {
    const size_t channels = target_.channels;
    const size_t source_step = columns_.source_step * channels;
    const size_t target_step = columns_.target_step * channels;
    const float* packed = weights_.data();
    const Floats low = simd::splat(bounds_.low);
    const Floats high = simd::splat(bounds_.high);
    for (; pixels > 0; pixels -= Pixels, source += Pixels * source_step, target += Pixels * target_step) {
      simd::forChannelBlocks<8 / Pixels>(channels, [&]<size_t Vectors>(size_t channel, simd::Block<Vectors> block) {
        const float* weights = packed + channel;
        const float* values = source + channel;
        block.load(weights);
        std::array<simd::Block<Vectors>, Pixels> sums;
        for (auto& sum : sums) sum = block;
        for (const Term& term : terms) {
          const float* value = values + term.source;
          block.load(weights + term.weight);
          for (size_t pixel = 0; pixel < Pixels; ++pixel, value += source_step) {
            for (size_t i = 0; i < Vectors; ++i) {
              sums[pixel][i] = simd::multiplyAdd(simd::load(value + i * kLanes), block[i], sums[pixel][i]);
            }
          }
        }
        for (size_t pixel = 0; pixel < Pixels; ++pixel) {
          for (Floats& sum : sums[pixel]) sum = simd::clamp(sum, low, high);
          sums[pixel].store(target + pixel * target_step + channel, channels - channel);
        }
      });
    }
  }

  Images source_;
  Images target_;
  Window window_;
  Bounds bounds_;
  AxisTerms rows_;
  AxisTerms columns_;
  std::vector<Stretch> row_terms_;
  Buffer weights_;
  Partition bands_;
};

}  // namespace

std::unique_ptr<Convolution> makeDepthwiseConvolution(const ConvShape& shape, Bounds bounds, bool transposed) {
  return std::make_unique<DepthwiseConvolution>(shape, bounds, transposed);
}

}  // namespace fgsm
