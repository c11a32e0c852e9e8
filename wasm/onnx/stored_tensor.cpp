#include "onnx/stored_tensor.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/simd.h"
#include "onnx/fields.h"
#include "onnx/schema.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

using namespace element_type;

struct Encoding {
  uint8_t type;
  uint8_t bits;
  bool is_signed;
  /// The list that holds the elements when they are not raw bytes.
  uint8_t field;
};

constexpr Encoding kEncodings[] = {
    {kFloat, 32, false, tensor_field::kFloats},   {kDouble, 64, false, tensor_field::kDoubles},
    {kFloat16, 16, false, tensor_field::kInt32s}, {kBfloat16, 16, false, tensor_field::kInt32s},
    {kInt4, 4, true, tensor_field::kInt32s},      {kUint4, 4, false, tensor_field::kInt32s},
    {kInt8, 8, true, tensor_field::kInt32s},      {kUint8, 8, false, tensor_field::kInt32s},
    {kInt16, 16, true, tensor_field::kInt32s},    {kUint16, 16, false, tensor_field::kInt32s},
    {kInt32, 32, true, tensor_field::kInt32s},    {kUint32, 32, false, tensor_field::kUint64s},
    {kInt64, 64, true, tensor_field::kInt64s},    {kUint64, 64, false, tensor_field::kUint64s},
    {kBool, 8, false, tensor_field::kInt32s},
};

const Encoding& encodingOf(int64_t type) {
  for (const Encoding& encoding : kEncodings) {
    if (encoding.type == type) return encoding;
  }
  fail(ErrorCode::UnsupportedModel, "ONNX's element type ", type, " is not supported. Export the model as float32");
}

std::string_view externalEntry(std::string_view message, std::string_view key) {
  for (Fields field(message); field.find(tensor_field::kExternal);) {
    if (fieldOf(field.bytes(), entry_field::kKey).bytes() == key) {
      return fieldOf(field.bytes(), entry_field::kValue).bytes();
    }
  }
  return {};
}

std::string_view externalBytes(std::string_view message, const std::vector<ExternalFile>& files, size_t length) {
  const std::string_view name = externalFileOf(message);
  uint64_t offset = 0;
  for (const char digit : externalEntry(message, "offset")) {
    if (digit < '0' || digit > '9' || offset > kMaxFileBytes) failCorrupt("its offset is out of range");
    offset = offset * 10 + (digit - '0');
  }
  for (const ExternalFile& file : files) {
    if (file.name != name) continue;
    if (offset + length <= file.bytes.size()) return file.bytes.substr(offset, length);
    fail(ErrorCode::InvalidModel, quoted(name), " is cut short or belongs to another model: expected at least ",
         offset + length, " bytes, got ", file.bytes.size(), ". Download or export both files again");
  }
  fail(ErrorCode::InvalidModel, "the weights are in a separate file, ", quoted(name), ". Pass it in externalData");
}

/// The elements of a typed list, as the raw bytes that they stand for.
std::string packList(std::string_view message, const Encoding& encoding, size_t length) {
  const size_t width = divideUp(encoding.bits, 8);
  const bool fixed = encoding.type == kFloat || encoding.type == kDouble;
  std::string raw;
  for (Fields field(message); field.find(encoding.field);) {
    if (fixed && raw.empty()) raw.reserve(field.bytes().size());
    for (int64_t element = 0; raw.size() <= length && field.take(fixed ? width : 0, element);) {
      raw.append(reinterpret_cast<const char*>(&element), width);
    }
  }
  return raw;
}

template <class Number>
Number load(std::string_view raw, size_t index) {
  Number number;
  std::memcpy(&number, raw.data() + index * sizeof(Number), sizeof(Number));
  return number;
}

void widenHalves(std::string_view raw, float* elements, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t half = load<uint16_t>(raw, i);
    const uint32_t magnitude = half & 0x7fff;
    // Normal numbers move their exponent's bias from 15 to 127; infinity and NaN keep an exponent of all ones.
    uint32_t bits = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    if (magnitude < 0x400) bits = __builtin_bit_cast(uint32_t, static_cast<float>(magnitude) * 0x1p-24F);
    elements[i] = __builtin_bit_cast(float, bits | (half & 0x8000) << 16);
  }
}

int64_t lowBits(uint64_t bits, const Encoding& encoding) {
  const int spare = 64 - encoding.bits;
  bits <<= spare;
  return encoding.is_signed ? static_cast<int64_t>(bits) >> spare : static_cast<int64_t>(bits >> spare);
}

float decodeElement(std::string_view raw, size_t index, const Encoding& encoding, IntegerCodes& codes) {
  if (encoding.type == kDouble) return static_cast<float>(load<double>(raw, index));
  if (encoding.type == kBfloat16) return std::bit_cast<float>(uint32_t{load<uint16_t>(raw, index)} << 16);
  if (encoding.type == kBool) return raw[index] != 0 ? 1 : 0;
  uint64_t bits = 0;
  if (encoding.bits <= 8) {
    const size_t first_bit = index * encoding.bits;
    bits = static_cast<uint8_t>(raw[first_bit / 8]) >> first_bit % 8;
  } else {
    std::memcpy(&bits, raw.data() + index * (encoding.bits / 8), encoding.bits / 8);
  }
  return codes.encode(lowBits(bits, encoding));
}

}  // namespace

Shape storedDims(std::string_view message) {
  Shape dims;
  for (Fields field(message); field.find(tensor_field::kDims);) {
    for (int64_t extent = 0; dims.size() <= kMaxRank && field.take(0, extent);) dims.push_back(narrow(extent));
  }
  return dims;
}

std::string_view externalFileOf(std::string_view message) {
  const std::string_view name = externalEntry(message, "location");
  // The name may become part of a URL, where "%2e" is a dot too.
  const std::string path = join("/", name, "/");
  const auto holds = [&](const char* part) { return path.find(part) != std::string::npos; };
  if (name.starts_with('/') || name.starts_with(' ') || holds("/../") || holds("\\") || holds(":") || holds("%2") ||
      holds("\t") || holds("\n") || holds("\r") || (!name.empty() && name[0] > 0 && name[0] < ' ')) {
    fail(ErrorCode::InvalidModel, "the model wants weights from ", quoted(name),
         ", outside its own folder. Export it with its data file beside it.");
  }
  return name;
}

Tensor readTensor(std::string_view message, const std::vector<ExternalFile>& files, IntegerCodes& codes,
                  Budget& budget) {
  const Encoding& encoding = encodingOf(fieldOf(message, tensor_field::kType).number());
  const Shape dims = storedDims(message);
  const size_t count = sizeOf(dims);
  const auto length = static_cast<size_t>((uint64_t{count} * encoding.bits + 7) / 8);
  std::string_view raw = fieldOf(message, tensor_field::kRaw).bytes();
  std::string packed;
  if (!externalFileOf(message).empty()) {
    raw = externalBytes(message, files, length);
  } else if (raw.empty()) {
    packed = packList(message, encoding, length);
    raw = packed;
  }
  if (raw.size() != length) failCorrupt(join("shape ", dims, " needs ", length, " bytes, got ", raw.size()));
  budget.fold(static_cast<double>(count));

  Buffer elements(count);
  if (encoding.type == kFloat) {
    raw.copy(reinterpret_cast<char*>(elements.data()), length);
  } else if (encoding.type == kFloat16) {
    widenHalves(raw, elements.data(), count);
  } else {
    for (size_t i = 0; i < count; ++i) elements[i] = decodeElement(raw, i, encoding, codes);
  }
  // A lone infinity may be a bound or a padding value.
  if (!allFinite(elements) && !(count == 1 && std::isinf(elements[0]))) {
    fail(ErrorCode::NotFinite,
         "the weights hold NaN or infinity: training diverged, or they overflowed float16. Export a sound checkpoint");
  }
  return Tensor::constant(std::move(elements), dims, kindOf(encoding.type));
}

Kind kindOf(int64_t element_type) {
  if (isReal(element_type)) return Kind::Real;
  return encodingOf(element_type).type == kBool ? Kind::Boolean : Kind::Integer;
}

int64_t wrapped(int64_t integer, int64_t element_type) { return lowBits(integer, encodingOf(element_type)); }

bool allFinite(std::span<const float> elements) {
  // x · 0 is 0 for a finite x, and NaN for any other.
  simd::Floats sums{};
  size_t i = 0;
  for (; i + simd::kLanes <= elements.size(); i += simd::kLanes) sums += simd::load(&elements[i]) * simd::Floats{};
  float total = simd::sum(sums);
  for (; i < elements.size(); ++i) total += elements[i] * 0;
  return total == 0;
}

}  // namespace fgsm::onnx
