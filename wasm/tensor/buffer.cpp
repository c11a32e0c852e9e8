#include "tensor/buffer.h"

#include <algorithm>
#include <cstring>

#include "tensor/error.h"
#include "tensor/shape.h"

namespace fgsm {

Buffer::Buffer(uint64_t size) : size_(size) {
  constexpr size_t kCacheLine = 64;
  constexpr uint64_t kMaxSize = 2 * uint64_t{kMaxElements};
  const size_t bytes = roundUp((size_ + kSpare) * sizeof(float), kCacheLine);
  if (size < kMaxSize) data_.reset(static_cast<float*>(std::aligned_alloc(kCacheLine, bytes)));
  if (!data_) {
    fail(ErrorCode::TooLarge, "out of memory: ", size * sizeof(float) >> 20,
         " MiB more are needed. Dispose of models that are no longer used, or use a smaller model or image.");
  }
  std::memset(data(), 0, bytes);
}

Buffer::Buffer(std::span<const float> values) : Buffer(values.size()) { std::ranges::copy(values, data()); }

}  // namespace fgsm
