#include "onnx/fields.h"

#include <cstring>
#include <protozero/pbf_reader.hpp>
#include <utility>

#include "tensor/error.h"

namespace fgsm::onnx {

bool Fields::next() {
  tag_ = 0;
  number_ = 0;
  bytes_ = {};
  try {
    protozero::pbf_reader reader(rest_.data(), rest_.size());
    if (!reader.next()) return false;
    tag_ = reader.tag();
    holds_number_ = true;
    switch (reader.wire_type()) {
      case protozero::pbf_wire_type::varint:
        number_ = reader.get_uint64();
        break;
      case protozero::pbf_wire_type::fixed32:
        number_ = reader.get_fixed32();
        break;
      case protozero::pbf_wire_type::fixed64:
        number_ = reader.get_fixed64();
        break;
      default:
        // protozero checks a length by adding it to a pointer, which wraps in 32 bits.
        const char* end = rest_.data() + rest_.size();
        const char* cursor = end - reader.length();
        const uint64_t length = protozero::decode_varint(&cursor, end);
        if (length > static_cast<size_t>(end - cursor)) throw protozero::end_of_buffer_exception();
        const protozero::data_view view = reader.get_view();
        bytes_ = {view.data(), view.size()};
        holds_number_ = false;
    }
    rest_.remove_prefix(rest_.size() - reader.length());
    return true;
  } catch (const protozero::end_of_buffer_exception&) {
    failCorrupt("it ends in the middle of a field");
  } catch (const protozero::exception&) {
    failCorrupt("it is not valid protobuf");
  }
}

bool Fields::find(uint32_t wanted) {
  while (next()) {
    if (tag_ == wanted) return true;
  }
  holds_number_ = false;
  return false;
}

bool Fields::take(size_t width, int64_t& element) {
  element = number();
  if (bytes_.empty()) return std::exchange(holds_number_, false);
  if (width > bytes_.size()) failCorrupt("a list ends in the middle of a number");
  if (width > 0) {
    std::memcpy(&element, bytes_.data(), width);
  } else {
    const char* cursor = bytes_.data();
    try {
      element = static_cast<int64_t>(protozero::decode_varint(&cursor, cursor + bytes_.size()));
    } catch (const protozero::exception&) {
      failCorrupt("a list ends in the middle of a number");
    }
    width = cursor - bytes_.data();
  }
  bytes_.remove_prefix(width);
  return true;
}

Fields fieldOf(std::string_view message, uint32_t tag) {
  Fields fields(message);
  fields.find(tag);
  return fields;
}

std::string quoted(std::string_view text) {
  constexpr size_t kLongest = 100;
  std::string shown(text.substr(0, kLongest));
  for (char& letter : shown) {
    if (static_cast<unsigned char>(letter) < ' ') letter = '?';
  }
  return join("\"", shown, text.size() > kLongest ? "…\"" : "\"");
}

void failCorrupt(std::string_view cause) {
  fail(ErrorCode::InvalidModel, "the ONNX file is cut short or corrupt: ", cause, ". Download or export it again.");
}

}  // namespace fgsm::onnx
