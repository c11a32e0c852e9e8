#include <algorithm>
#include <array>
#include <cmath>

#include "defences/defence.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using simd::Floats;

constexpr int kSide = 8;
constexpr int kCells = kSide * kSide;
using Block = std::array<float, kCells>;
using Table = std::array<uint8_t, kCells>;
using ColourMatrix = std::array<std::array<float, 3>, 3>;

// ITU-T T.81, tables K.1 and K.2.
constexpr Table kLumaSteps = {16, 11, 10, 16, 24,  40,  51,  61,  12, 12, 14, 19, 26,  58,  60,  55,
                              14, 13, 16, 24, 40,  57,  69,  56,  14, 17, 22, 29, 51,  87,  80,  62,
                              18, 22, 37, 56, 68,  109, 103, 77,  24, 35, 55, 64, 81,  104, 113, 92,
                              49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99};
constexpr Table kChromaSteps = {17, 18, 24, 47, 99, 99, 99, 99, 18, 21, 26, 66, 99, 99, 99, 99, 24, 26, 56, 99, 99, 99,
                                99, 99, 47, 66, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99,
                                99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99, 99};

// JFIF's conversions. They hold as they are for samples centred on zero, since each row of the first sums to 1 or 0.
constexpr ColourMatrix kToYCbCr = {
    {{0.299F, 0.587F, 0.114F}, {-0.168736F, -0.331264F, 0.5F}, {0.5F, -0.418688F, -0.081312F}}};
constexpr ColourMatrix kToRgb = {{{1, 0, 1.402F}, {1, -0.344136F, -0.714136F}, {1, 1.772F, 0}}};
constexpr float kMidLevel = 128;

/// cos(kπ/16) for k from 0 to 8, which spares the download a cosine.
constexpr std::array<float, 9> kCosines = {
    1, 0.98078528F, 0.92387953F, 0.83146961F, 0.70710678F, 0.55557023F, 0.38268343F, 0.19509032F, 0};

/// The orthonormal DCT-II, or its transpose.
constexpr Block dctMatrix(bool transposed) {
  Block matrix{};
  for (int frequency = 0; frequency < kSide; ++frequency) {
    for (int x = 0; x < kSide; ++x) {
      const int turn = frequency == 0 ? 4 : (2 * x + 1) * frequency % 32;
      const int angle = std::min(turn, 32 - turn);
      const float cosine = angle <= 8 ? kCosines[angle] : -kCosines[16 - angle];
      matrix[transposed ? x * kSide + frequency : frequency * kSide + x] = cosine / 2;
    }
  }
  return matrix;
}
constexpr Block kDct = dctMatrix(false);
constexpr Block kInverseDct = dctMatrix(true);

Block multiply(const Block& left, const Block& right) {
  Block product;
  for (int cell = 0; cell < kCells; cell += simd::kLanes) {
    Floats sum{};
    for (int k = 0; k < kSide; ++k)
      sum += left[cell / kSide * kSide + k] * simd::load(&right[k * kSide + cell % kSide]);
    simd::store(&product[cell], sum);
  }
  return product;
}

/// As libjpeg does it: the DCT gives whole eighths, and half a step is rounded away from zero.
Floats roundToSteps(Floats coefficient, Floats step) {
  const Floats eighths = simd::round(coefficient * 8.0F);
  return simd::round((eighths + simd::sign(eighths) * 0.25F) / (step * 8.0F)) * step;
}

/// A codec holds samples as whole levels between its stages. The excess rounds halves up.
Floats toSample(Floats x) { return simd::clamp(simd::round(x + 1e-4F), simd::splat(-128), simd::splat(127)); }

/// What baseline JPEG loses without chroma subsampling (4:4:4): the rounding of each block's DCT coefficients.
class Jpeg final : public Defence {
 public:
  Jpeg(int quality, ImageSize size, Depth depth) : Defence(size, depth) {
    // The Independent JPEG Group's scale, which is what "quality" means in most encoders.
    const int percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    for (int channel = 0; channel < 3; ++channel) {
      const Table& table = channel == 0 ? kLumaSteps : kChromaSteps;
      for (int i = 0; i < kCells; ++i) steps_[channel][i] = std::clamp((table[i] * percent + 50) / 100, 1, 255);
    }
  }

 private:
  void filter(const float* x, float* output) override {
    for (int top = 0; top < size_.height; top += kSide) {
      for (int left = 0; left < size_.width; left += kSide) {
        read(x, top, left);
        convert(kToYCbCr);
        for (int channel = 0; channel < size_.channels; ++channel) quantise(blocks_[channel], steps_[channel]);
        convert(kToRgb);
        write(output, top, left);
      }
    }
  }

  /// Past the picture's edge, its last row and column are repeated.
  size_t indexOf(int y, int x) const {
    return std::min(y, size_.height - 1) * size_.rowSize() + std::min(x, size_.width - 1) * size_.channels;
  }

  void read(const float* x, int top, int left) {
    for (int cell = 0; cell < kCells; ++cell) {
      const float* pixel = x + indexOf(top + cell / kSide, left + cell % kSide);
      for (int c = 0; c < size_.channels; ++c) blocks_[c][cell] = std::nearbyint(pixel[c] * kTopLevel) - kMidLevel;
    }
  }

  void write(float* output, int top, int left) const {
    // Backwards, so that a cell inside the picture has the last word over those that repeat it.
    for (int cell = kCells - 1; cell >= 0; --cell) {
      float* pixel = output + indexOf(top + cell / kSide, left + cell % kSide);
      for (int c = 0; c < size_.channels; ++c) pixel[c] = (blocks_[c][cell] + kMidLevel) / kTopLevel;
    }
  }

  void convert(const ColourMatrix& matrix) {
    if (size_.channels == 1) return;
    for (int cell = 0; cell < kCells; cell += simd::kLanes) {
      const Floats a = simd::load(&blocks_[0][cell]);
      const Floats b = simd::load(&blocks_[1][cell]);
      const Floats c = simd::load(&blocks_[2][cell]);
      for (int row = 0; row < 3; ++row) {
        simd::store(&blocks_[row][cell], toSample(matrix[row][0] * a + matrix[row][1] * b + matrix[row][2] * c));
      }
    }
  }

  static void quantise(Block& block, const Block& steps) {
    Block coefficients = multiply(multiply(kDct, block), kInverseDct);
    simd::map(kCells, coefficients.data(), roundToSteps, coefficients.data(), steps.data());
    block = multiply(multiply(kInverseDct, coefficients), kDct);
    simd::map(kCells, block.data(), toSample, block.data());
  }

  std::array<Block, 3> steps_{};
  std::array<Block, 3> blocks_{};
};

}  // namespace

std::unique_ptr<Defence> makeJpeg(int quality, ImageSize size, Depth depth) {
  return std::make_unique<Jpeg>(quality, size, depth);
}

}  // namespace fgsm
