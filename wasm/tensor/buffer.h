#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <utility>

namespace fgsm {

/// Zeroed floats on a cache-line boundary, with spare ones behind them that SIMD loops may read.
class Buffer {
 public:
  static constexpr size_t kSpare = 16;

  Buffer() = default;
  /// Fails with `TooLarge` when memory runs out. `size` is 64 bits wide so that a caller's product need not wrap.
  explicit Buffer(uint64_t size);
  explicit Buffer(std::span<const float> values);
  Buffer(Buffer&& other) noexcept : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  size_t size() const { return size_; }
  float* data() { return data_.get(); }
  const float* data() const { return data_.get(); }
  float* begin() { return data(); }
  const float* begin() const { return data(); }
  float* end() { return data() + size_; }
  const float* end() const { return data() + size_; }
  float& operator[](size_t index) { return data()[index]; }
  const float& operator[](size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(float* data) const { std::free(data); }
  };
  std::unique_ptr<float, Free> data_;
  size_t size_ = 0;
};

}  // namespace fgsm
