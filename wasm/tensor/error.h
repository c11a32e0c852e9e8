#pragma once

#include <concepts>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace fgsm {

enum class ErrorCode : uint8_t { InvalidModel, UnsupportedModel, InvalidImage, InvalidOption, TooLarge, NotFinite };

class Error : public std::exception {
 public:
  Error(ErrorCode code, std::string message) : code_(code), message_(std::move(message)) {}

  ErrorCode code() const { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  ErrorCode code_;
  std::string message_;
};

void append(std::string& text, std::string_view part);
void append(std::string& text, int64_t part);
void append(std::string& text, double part);
void append(std::string& text, const std::vector<int>& part);

template <std::integral Integer>
void append(std::string& text, Integer part) {
  append(text, static_cast<int64_t>(part));
}

/// Joins text, numbers and shapes.
template <class... Parts>
std::string join(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

[[noreturn]] void raise(ErrorCode code, std::string message);

template <class... Parts>
[[noreturn]] void fail(ErrorCode code, const Parts&... parts) {
  raise(code, join(parts...));
}

}  // namespace fgsm
