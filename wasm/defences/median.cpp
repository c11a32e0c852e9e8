#include <array>

#include "defences/defence.h"
#include "defences/padded_image.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using simd::Floats;

constexpr size_t kLargestWindow = 7 * 7;

/// The median of a square window in each channel, with the edge pixels repeated. Its gradient is exact: it goes to
/// the value that was chosen, and is shared equally in a tie.
class Median final : public Defence {
 public:
  Median(int side, ImageSize size, Depth depth)
      : Defence(size, depth),
        count_(side * side),
        input_(size, side / 2),
        sums_(size, side / 2),
        medians_(size.size()),
        shares_(size.rowSize()),
        gradient_(size.size()) {
    for (int cell = 0; cell < count_; ++cell) {
      offsets_[cell] = input_.at(cell / side - side / 2, cell % side - side / 2) - input_.at(0);
    }
  }

  std::span<const float> backward(std::span<const float> cotangent) override {
    const size_t row_size = size_.rowSize();
    const auto addWhereChosen = [](Floats sum, Floats value, Floats median, Floats share) {
      return sum + simd::keep(share, value == median);
    };
    const auto countTies = [&](Floats sum, Floats value, Floats median) {
      return addWhereChosen(sum, value, median, simd::splat(1));
    };
    float* shares = shares_.data();
    sums_.clear();
    for (int y = 0; y < size_.height; ++y) {
      const float* medians = &medians_[y * row_size];
      simd::fill(row_size, shares, 0);
      for (int cell = 0; cell < count_; ++cell) {
        simd::map(row_size, shares, countTies, shares, input_.at(y) + offsets_[cell], medians);
      }
      simd::map(row_size, shares, [](Floats g, Floats ties) { return g / ties; }, &cotangent[y * row_size], shares);
      for (int cell = 0; cell < count_; ++cell) {
        float* sums = sums_.at(y) + offsets_[cell];
        simd::map(row_size, sums, addWhereChosen, sums, input_.at(y) + offsets_[cell], medians, shares);
      }
    }
    sums_.fold(gradient_.data());
    return gradient_;
  }

 private:
  void filter(const float* x, float* output) override {
    const size_t row_size = size_.rowSize();
    input_.extend(x);
    for (int y = 0; y < size_.height; ++y) {
      for (size_t i = 0; i < row_size; i += simd::kLanes) {
        simd::storeUpTo(&medians_[y * row_size + i], medianAround(input_.at(y) + i), row_size - i);
      }
    }
    simd::copy(medians_.size(), output, medians_.data());
  }

  /// An insertion sort without branches, which keeps only the lower half.
  Floats medianAround(const float* centre) {
    const int middle = count_ / 2;
    for (int cell = 0; cell < count_; ++cell) {
      Floats value = simd::load(centre + offsets_[cell]);
      for (int place = 0; place < cell && place <= middle; ++place) {
        const Floats held = sorted_[place];
        sorted_[place] = simd::min(held, value);
        value = simd::max(held, value);
      }
      sorted_[cell] = value;
    }
    return sorted_[middle];
  }

  int count_;
  /// From a window's centre to each of its cells.
  std::array<ptrdiff_t, kLargestWindow> offsets_{};
  std::array<Floats, kLargestWindow> sorted_{};
  PaddedImage input_;
  PaddedImage sums_;
  Buffer medians_;
  Buffer shares_;
  Buffer gradient_;
};

}  // namespace

std::unique_ptr<Defence> makeMedian(int side, ImageSize size, Depth depth) {
  return std::make_unique<Median>(side, size, depth);
}

}  // namespace fgsm
