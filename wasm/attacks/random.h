#pragma once

#include <cstddef>
#include <cstdint>

namespace fgsm {

/// SplitMix64 (Steele, Lea and Flood 2014): the same numbers from the same seed on every platform.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }
  /// An integer in [0, count).
  size_t below(size_t count) { return static_cast<size_t>(((bits() >> 32) * count) >> 32); }
  /// In [0, 1).
  float uniform() { return static_cast<float>(static_cast<uint32_t>(bits() >> 40)) * 0x1p-24F; }
  /// -1 or 1.
  float sign() { return static_cast<float>(static_cast<int>(bits() >> 63) * 2 - 1); }
  /// Mean 0 and variance 1, and close to normal: the sum of four uniform numbers.
  float bell() {
    const uint64_t four = bits();
    const auto sum = static_cast<int>((four & 0xffff) + (four >> 16 & 0xffff) + (four >> 32 & 0xffff) + (four >> 48));
    return static_cast<float>(sum - 2 * 0xffff) * (1.7320508F / 0x10000);
  }

 private:
  uint64_t state_;
};

}  // namespace fgsm
