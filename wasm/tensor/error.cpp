#include "tensor/error.h"

#include <array>
#include <cstdio>

namespace fgsm {

void append(std::string& text, std::string_view part) { text += part; }

void append(std::string& text, int64_t part) { text += std::to_string(part); }

void append(std::string& text, double part) {
  std::array<char, 32> digits{};
  text.append(digits.data(), std::snprintf(digits.data(), digits.size(), "%g", part));
}

void append(std::string& text, const std::vector<int>& part) {
  text += '[';
  for (size_t i = 0; i < part.size(); ++i) {
    if (i > 0) text += ", ";
    append(text, part[i]);
  }
  text += ']';
}

void raise(ErrorCode code, std::string message) { throw Error(code, std::move(message)); }

}  // namespace fgsm
