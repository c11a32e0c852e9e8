#include <algorithm>

#include "kernels/conv_methods.h"
#include "kernels/matrix.h"
#include "kernels/threads.h"
#include "kernels/winograd_transforms.h"

namespace fgsm {

namespace {

using simd::Floats;
using simd::kLanes;

/// Transforms a block of input tiles, multiplies each point of the transform by its own matrix, and transforms back.
template <int Tile, int Taps>
class WinogradConvolution final : public Convolution {
  using Transforms = WinogradTransforms<Tile, Taps>;
  /// Of a tile of the input.
  static constexpr int kSide = Tile + Taps - 1;
  static constexpr int kProducts = Transforms::kProducts;
  static constexpr int kPoints = kProducts * kProducts;
  static constexpr int kPixels = Tile * Tile;
  /// Tiles per block: enough to pay for fetching the weights.
  static constexpr size_t kBlock = kProducts == 4 ? 56 : 32;

 public:
  WinogradConvolution(const ConvShape& shape, Bounds bounds)
      : shape_(shape),
        bounds_(bounds),
        tile_rows_(static_cast<int>(divideUp(shape.output.height, Tile))),
        tile_columns_(static_cast<int>(divideUp(shape.output.width, Tile))),
        tiles_(static_cast<size_t>(shape.output.batch) * tile_rows_ * tile_columns_),
        input_stride_(roundUp(shape.input.channels, kLanes)),
        output_stride_(roundUp(shape.output.channels, kLanes)),
        weights_(kPoints, shape.input.channels, shape.output.channels),
        bias_(shape.output.channels),
        zeros_(shape.input.channels) {
    const uint64_t product = uint64_t{input_stride_} * output_stride_;
    blocks_ = Partition(tiles_, kBlock, kPoints * product, tiles_ > kBlock ? PackedMatrix::kTileRows : 1);
    points_ = Partition(kPoints, kPoints, tiles_ * product);
    // One spare row for the pixels of a tile that lie outside the image.
    reserveScratch(uint64_t{std::min(tiles_, kBlock)} * (tileStride(input_stride_) + tileStride(output_stride_)) +
                   output_stride_);
  }

  void pack(const Filter& filter, const float* bias) override {
    const int outputs = shape_.output.channels;
    if (bias != nullptr) std::copy_n(bias, outputs, bias_.data());
    const size_t matrix_size = weights_[1].at(0, 0) - weights_[0].at(0, 0);
    for (int output = 0; output < outputs; output += kLanes) {
      const auto lane = [&](int i) { return std::min(output + i, outputs - 1) * filter.output_stride; };
      for (int input = 0; input < shape_.input.channels; ++input) {
        float* to = weights_[0].at(input, output);
        transformSquare<Taps, kProducts>(
            Transforms::filter,
            [&](int tap) {
              const float* from = filter.at(0, tap / Taps, tap % Taps) + input * filter.input_stride;
              return Floats{from[lane(0)], from[lane(1)], from[lane(2)], from[lane(3)]};
            },
            [&](size_t point, Floats value) { simd::store(to + point * matrix_size, value); });
      }
    }
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    if (tiles_ > kBlock) {
      blocks_.run([&](size_t begin, size_t end, float* scratch) {
        transformInput(inputs[0], begin, end, scratch);
        multiply(0, kPoints, end - begin, scratch);
        transformOutput(products(scratch), begin, end, output, spare(scratch), epilogue);
      });
      return;
    }
    // With a single block the threads share out the points, so that each fetches only its part of the weights.
    float* scratch = sharedScratch();
    blocks_.run([&](size_t begin, size_t end, float*) {
      transformInput(inputs[0], begin, end, scratch + begin * tileStride(input_stride_));
    });
    points_.run([&](size_t begin, size_t end, float*) { multiply(begin, end, tiles_, scratch); });
    blocks_.run([&](size_t begin, size_t end, float*) {
      transformOutput(products(scratch) + begin * tileStride(output_stride_), begin, end, output, spare(scratch),
                      epilogue);
    });
  }

 private:
  /// A tile's points follow each other. The odd cache line keeps tiles out of each other's cache sets.
  static size_t tileStride(size_t stride) { return kPoints * stride + 16; }
  float* products(float* scratch) const { return scratch + std::min(tiles_, kBlock) * tileStride(input_stride_); }
  float* spare(float* scratch) const {
    return products(scratch) + std::min(tiles_, kBlock) * tileStride(output_stride_);
  }

  void transformInput(const float* input, size_t begin, size_t end, float* transformed) const {
    const Images in = shape_.input;
    const size_t stride = input_stride_;
    const Transforms transforms;
    std::array<const float*, kSide * kSide> pixels{};
    for (size_t tile = begin; tile < end; ++tile, transformed += tileStride(stride)) {
      const size_t row = tile / tile_columns_;
      const float* image = input + row / tile_rows_ * in.imageSize();
      const int top = static_cast<int>(row % tile_rows_) * Tile - shape_.window.rows.before;
      const int left = static_cast<int>(tile % tile_columns_) * Tile - shape_.window.columns.before;
      const float** pixel = pixels.data();
      for (int y = top; y < top + kSide; ++y) {
        for (int x = left; x < left + kSide; ++x) {
          const bool inside = y >= 0 && y < in.height && x >= 0 && x < in.width;
          *pixel++ = inside ? image + static_cast<size_t>(y * in.width + x) * in.channels : zeros_.data();
        }
      }
      for (size_t channel = 0; channel < stride; channel += kLanes) {
        float* to = transformed + channel;
        transformSquare<kSide, kProducts>(
            [&](const Line<kSide>& line) { return transforms.input(line); },
            [&](size_t point) { return simd::load(pixels[point] + channel); },
            [&](size_t, Floats value) { simd::store(std::exchange(to, to + stride), value); });
      }
    }
  }

  void multiply(size_t first_point, size_t last_point, size_t tiles, float* scratch) {
    for (size_t point = first_point; point < last_point; ++point) {
      weights_[point].multiply(tiles, {scratch + point * input_stride_, tileStride(input_stride_)},
                               {products(scratch) + point * output_stride_, tileStride(output_stride_)});
    }
  }

  void transformOutput(const float* products, size_t begin, size_t end, float* output, float* spare,
                       const Epilogue& epilogue) const {
    const Images out = shape_.output;
    forEachBand(begin, end, tile_columns_, [&](size_t row, Interval tiles) {
      const size_t image = row / tile_rows_ * out.imageSize();
      const int top = static_cast<int>(row % tile_rows_) * Tile;
      const auto offset = [&](int y, int x) { return image + static_cast<size_t>(y * out.width + x) * out.channels; };
      std::array<float*, kPixels> pixels{};
      for (int left = tiles.begin * Tile; left < tiles.end * Tile; left += Tile) {
        float** pixel = pixels.data();
        for (int y = top; y < top + Tile; ++y) {
          for (int x = left; x < left + Tile; ++x)
            *pixel++ = y < out.height && x < out.width ? output + offset(y, x) : spare;
        }
        transformOutputTile(products, pixels);
        products += tileStride(output_stride_);
      }
      for (int y = top; y < std::min(top + Tile, out.height); ++y) {
        epilogue.finish(offset(y, tiles.begin * Tile), offset(y, std::min(tiles.end * Tile, out.width)));
      }
    });
  }

  void transformOutputTile(const float* products, const std::array<float*, kPixels>& pixels) const {
    const Transforms transforms;
    const Floats low = simd::splat(bounds_.low);
    const Floats high = simd::splat(bounds_.high);
    const size_t stride = output_stride_;
    const size_t channels = shape_.output.channels;
    for (size_t start = 0; start < channels; start += kLanes) {
      // The last vector steps back to end on the last channel.
      const size_t channel = std::min(start, channels - kLanes);
      const Floats bias = simd::load(&bias_[channel]);
      transformSquare<kProducts, Tile>([&](const Line<kProducts>& line) { return transforms.output(line); },
                                       [&](size_t point) { return simd::load(products + point * stride + channel); },
                                       [&](size_t pixel, Floats value) {
                                         simd::store(pixels[pixel] + channel, simd::clamp(value + bias, low, high));
                                       });
    }
  }

  ConvShape shape_;
  Bounds bounds_;
  int tile_rows_;
  int tile_columns_;
  size_t tiles_;
  size_t input_stride_;
  size_t output_stride_;
  PackedMatrices weights_;
  Buffer bias_;
  Buffer zeros_;
  Partition blocks_;
  Partition points_;
};

}  // namespace

std::unique_ptr<Convolution> makeWinogradConvolution(const ConvShape& shape, Bounds bounds, int tile) {
  if (shape.window.rows.taps == 5) return std::make_unique<WinogradConvolution<2, 5>>(shape, bounds);
  if (tile == 2) return std::make_unique<WinogradConvolution<2, 3>>(shape, bounds);
  return std::make_unique<WinogradConvolution<4, 3>>(shape, bounds);
}

}  // namespace fgsm
