#include "kernels/convolution.h"

#include <utility>

#include "kernels/conv_methods.h"
#include "kernels/matrix.h"

namespace fgsm {

namespace {

bool isDepthwise(const ConvShape& shape) { return shape.groupInputs() == 1 && shape.groupOutputs() == 1; }

/// The side of the cheapest Winograd tile, or 1 for the direct method. Costs are rough cycle counts.
int cheapestTile(const ConvShape& shape, bool keeps_ties) {
  const int taps = shape.window.rows.taps;
  if (taps != 3 && taps != 5) return 1;
  const auto fits = [&](const Slide& slide) { return slide.taps == taps && slide.stride == 1 && slide.dilation == 1; };
  if (shape.groups > 1 || shape.output.channels < 4 || !fits(shape.window.rows) || !fits(shape.window.columns))
    return 1;

  const auto inputs = static_cast<double>(shape.input.channels);
  const auto outputs = static_cast<double>(roundUp(shape.output.channels, PackedMatrix::kTileColumns));
  const auto cost = [&](int tile) {
    const size_t tiles = shape.output.batch * divideUp(shape.output.height, tile) * divideUp(shape.output.width, tile);
    const double multiplying = inputs * outputs / 8;
    const double transforming = tile == 1 ? inputs / 4 : (inputs + outputs) * 0.75;
    // Transformed weights are larger, and a small image leaves no time to hide their trip from memory.
    const double fetching = inputs * outputs;
    const int products = tile == 1 ? taps : tile + taps - (taps == 3 ? 1 : 0);
    return products * products * (static_cast<double>(tiles) * (multiplying + transforming) + fetching);
  };
  // Each result of a 2×2 tile is computed from its own patch alone, and exactly alike on a flat one. In a 4×4 tile,
  // rounding errors come from the whole tile.
  const int tile = taps == 3 && !keeps_ties && cost(4) < cost(2) ? 4 : 2;
  return cost(tile) < cost(1) ? tile : 1;
}

/// At stride 1 a convolution's transpose is a convolution too, with the taps reversed and inputs and outputs swapped.
class Flipped final : public Convolution {
 public:
  Flipped(const ConvShape& shape, bool keeps_ties) : window_(shape.window) {
    ConvShape flipped = shape;
    std::swap(flipped.input, flipped.output);
    for (Slide* slide : {&flipped.window.rows, &flipped.window.columns}) {
      slide->before = slide->reach() - 1 - slide->before;
      slide->after = slide->reach() - 1 - slide->after;
    }
    convolution_ = makeConvolution(flipped, {}, keeps_ties);
  }

  void pack(const Filter& filter, const float* bias) override {
    convolution_->pack({filter.at(0, window_.rows.taps - 1, window_.columns.taps - 1), filter.group_stride,
                        filter.input_stride, -filter.row_stride, -filter.column_stride, filter.output_stride},
                       bias);
  }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    convolution_->run(inputs, output, epilogue);
  }

 private:
  Window window_;
  std::unique_ptr<Convolution> convolution_;
};

}  // namespace

Filter Filter::of(const float* weights, const ConvShape& shape) {
  const auto patch = static_cast<ptrdiff_t>(shape.patchSize());
  const auto inputs = static_cast<ptrdiff_t>(shape.groupInputs());
  return {weights, static_cast<ptrdiff_t>(shape.groupOutputs()) * patch,
          patch,   shape.window.columns.taps * inputs,
          inputs,  1};
}

std::unique_ptr<Convolution> makeConvolution(const ConvShape& shape, Bounds bounds, bool keeps_ties) {
  if (isDepthwise(shape)) return makeDepthwiseConvolution(shape, bounds, false);
  const int tile = cheapestTile(shape, keeps_ties);
  return tile > 1 ? makeWinogradConvolution(shape, bounds, tile) : makePatchConvolution(shape, bounds);
}

std::unique_ptr<Convolution> makeTransposedConvolution(const ConvShape& shape, bool keeps_ties) {
  if (isDepthwise(shape)) return makeDepthwiseConvolution(shape, {}, true);
  const Window& window = shape.window;
  // An image's one or three channels would fill little of a tile of columns, while a row of taps fills more.
  const bool thin = shape.groups == 1 && shape.groupInputs() < PackedMatrix::kTileColumns && window.taps() > 1;
  if (thin || window.rows.stride > 1 || window.columns.stride > 1) return makeScatterConvolution(shape);
  return std::make_unique<Flipped>(shape, keeps_ties);
}

}  // namespace fgsm
