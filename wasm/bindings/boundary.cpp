#include "bindings/boundary.h"

#include <malloc.h>

#include <algorithm>
#include <string>

#include "kernels/threads.h"
#include "tensor/error.h"

namespace fgsm {
namespace {

using emscripten::val;

/// Elements converted at a time, so that a large image is not held twice.
constexpr size_t kPart = 1 << 18;

size_t lengthOf(const val& array) { return array["length"].as<size_t>(); }

template <class Element>
val viewOf(std::span<Element> elements) {
  return val(emscripten::typed_memory_view(elements.size(), elements.data()));
}

void report(ErrorCode code, const std::string& message) {
  val::module_property("onFailure")(static_cast<int>(code), message);
}

/// What the allocator has handed out, which shows a leak long before the memory grows.
size_t allocatedBytes() {
#if __has_feature(address_sanitizer)
  return 0;
#else
  return mallinfo().uordblks;
#endif
}

}  // namespace

Bytes bytesFrom(const val& array) {
  Bytes bytes(lengthOf(array));
  viewOf(bytes.span()).call<void>("set", array);
  return bytes;
}

Buffer floatsFrom(const val& array) {
  Buffer values(lengthOf(array));
  viewOf(std::span<float>(values)).call<void>("set", array);
  return values;
}

ByteArray toByteArray(std::span<const uint8_t> bytes) { return ByteArray(viewOf(bytes).call<val>("slice")); }

FloatArray toFloatArray(std::span<const float> values) { return FloatArray(viewOf(values).call<val>("slice")); }

Depth depthOf(const PixelArray& data) {
  return data["BYTES_PER_ELEMENT"].as<int>() == 1 ? Depth::Bytes : Depth::Floats;
}

Buffer pixelsFrom(const PixelArray& data) {
  if (depthOf(data) == Depth::Floats) {
    Buffer pixels = floatsFrom(data);
    checkPixels(pixels);
    return pixels;
  }
  Buffer pixels(lengthOf(data));
  Bytes levels(std::min(pixels.size(), kPart));
  for (size_t begin = 0; begin < pixels.size(); begin += kPart) {
    const auto part = levels.span().first(std::min(kPart, pixels.size() - begin));
    copyFrom(data, begin, begin + part.size(), part.data());
    toPixels(part, &pixels[begin]);
  }
  return pixels;
}

PixelArray toPixelArray(std::span<const float> pixels, Depth depth) {
  if (depth == Depth::Floats) return PixelArray(toFloatArray(pixels));
  Bytes levels(pixels.size());
  toLevels(pixels, levels.span().data());
  return PixelArray(val::global("Uint8ClampedArray").new_(viewOf(levels.span())));
}

void reportFailure() {
  try {
    throw;
  } catch (const Error& error) {
    report(error.code(), error.what());
  } catch (const std::exception& error) {
    // The standard library throws only when a container cannot grow.
    report(ErrorCode::TooLarge, join("out of memory (", error.what(),
                                     "). Dispose of models that are no longer used, or use a smaller one."));
  }
}

EMSCRIPTEN_BINDINGS(boundary) {
  emscripten::register_type<ByteArray>("Uint8Array");
  emscripten::register_type<FloatArray>("Float32Array");
  emscripten::register_type<PixelArray>("Uint8Array | Uint8ClampedArray | Float32Array");
  emscripten::value_object<ImageSize>("ImageSize")
      .field("width", &ImageSize::width)
      .field("height", &ImageSize::height)
      .field("channels", &ImageSize::channels);
  emscripten::function("allocatedBytes", &allocatedBytes);
  emscripten::function("startThreads", guarded<&startThreads>);
}

}  // namespace fgsm
