#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace fgsm::onnx {

/// Steps through the fields of a protobuf message. Bytes that are not protobuf fail as a corrupt model.
class Fields {
 public:
  explicit Fields(std::string_view message) : rest_(message) {}

  /// Moves to the next field; false at the end.
  bool next();
  /// Moves to the next field with this tag; false if there is none.
  bool find(uint32_t wanted);

  uint32_t tag() const { return tag_; }
  /// An integer field's value, or a float's bits.
  int64_t number() const { return static_cast<int64_t>(number_); }
  /// A string or a nested message; empty for other fields.
  std::string_view bytes() const { return bytes_; }
  /// Takes one element of a repeated field, packed or not; false when this field has no more.
  /// `width` is the size of a fixed-width element in bytes, or 0 for varints.
  bool take(size_t width, int64_t& element);

 private:
  std::string_view rest_;
  uint32_t tag_ = 0;
  uint64_t number_ = 0;
  bool holds_number_ = false;
  std::string_view bytes_;
};

/// The first field with this tag. It holds 0 and no bytes if there is none.
Fields fieldOf(std::string_view message, uint32_t tag);

/// Text from the file, fit for a message: in quotes, short and without control characters.
std::string quoted(std::string_view text);

[[noreturn]] void failCorrupt(std::string_view cause);

}  // namespace fgsm::onnx
