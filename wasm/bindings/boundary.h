#pragma once

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "image/pixels.h"
#include "tensor/buffer.h"

/// What crosses between JavaScript and C++. Arrays are copied each way, so no view of the heap outlives a call.
namespace fgsm {

EMSCRIPTEN_DECLARE_VAL_TYPE(ByteArray);
EMSCRIPTEN_DECLARE_VAL_TYPE(FloatArray);
/// An image's `data`: levels or pixels.
EMSCRIPTEN_DECLARE_VAL_TYPE(PixelArray);

/// Bytes in a `Buffer`, which names the cause when memory runs out and lets SIMD loops read past the end.
class Bytes {
 public:
  explicit Bytes(size_t size) : storage_(size / sizeof(float) + 1), size_(size) {}
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  std::span<uint8_t> span() { return {reinterpret_cast<uint8_t*>(storage_.data()), size_}; }
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast)
  std::string_view text() const { return {reinterpret_cast<const char*>(storage_.data()), size_}; }

 private:
  Buffer storage_;
  size_t size_;
};

Bytes bytesFrom(const emscripten::val& array);
Buffer floatsFrom(const emscripten::val& array);
ByteArray toByteArray(std::span<const uint8_t> bytes);
FloatArray toFloatArray(std::span<const float> values);

Depth depthOf(const PixelArray& data);
/// Checked pixels in [0, 1], from either depth.
Buffer pixelsFrom(const PixelArray& data);
/// A `Uint8ClampedArray` of the nearest levels, or a `Float32Array`.
PixelArray toPixelArray(std::span<const float> pixels, Depth depth);

/// Copies elements [begin, end) of a typed array of `Element`.
template <class Element>
void copyFrom(const emscripten::val& array, size_t begin, size_t end, Element* to) {
  const emscripten::val view(emscripten::typed_memory_view(end - begin, to));
  view.call<void>("set", array.call<emscripten::val>("subarray", begin, end));
}

template <class Element>
void copyTo(const emscripten::val& array, size_t begin, std::span<Element> elements) {
  array.call<void>("set", emscripten::typed_memory_view(elements.size(), elements.data()), begin);
}

/// Hands the exception being handled to the runtime, whose `call` throws it once wasm has returned.
void reportFailure();

template <auto kFunction>
struct Guard;

template <class Result, class... Arguments, Result (*kFunction)(Arguments...)>
struct Guard<kFunction> {
  static Result call(Arguments... arguments) {
    try {
      return kFunction(std::forward<Arguments>(arguments)...);
    } catch (...) {
      reportFailure();
    }
    if constexpr (std::is_base_of_v<emscripten::val, Result>) {
      return Result(emscripten::val::undefined());
    } else {
      return Result();
    }
  }
};

/// Bind `guarded<&f>` in place of a free function `f`: an exception that escaped into JavaScript would leak wasm stack.
/// A method is a free function whose first parameter is the object; a constructor is one that returns a `unique_ptr`.
template <auto kFunction>
inline constexpr auto guarded = &Guard<kFunction>::call;  // NOLINT(readability-identifier-naming)

}  // namespace fgsm
