#include "onnx/call.h"

#include <algorithm>
#include <bit>

#include "onnx/fields.h"
#include "onnx/schema.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

float floatOf(int64_t bits) { return std::bit_cast<float>(static_cast<uint32_t>(bits)); }

}  // namespace

Tensor& Call::input(size_t index) const {
  if (!has(index)) fail(ErrorCode::InvalidModel, "input ", index, " is missing");
  return tensors_[node_.inputs[index]];
}

Tensor& Call::real(size_t index) const {
  if (input(index).kind() != Kind::Real) refuse("an input of integers or Booleans");
  return input(index);
}

int Call::integer(const char* name, int fallback) const {
  const std::string_view message = attribute(name);
  return message.empty() ? fallback : narrow(fieldOf(message, attribute_field::kInt).number());
}

std::string_view Call::text(const char* name, const char* fallback) const {
  const std::string_view value = fieldOf(attribute(name), attribute_field::kString).bytes();
  return value.empty() ? fallback : value;
}

float Call::number(const char* name, float fallback, size_t index) const {
  if (const std::string_view message = attribute(name); !message.empty()) {
    return floatOf(fieldOf(message, attribute_field::kFloat).number());
  }
  if (!has(index) || input(index).size() == 0) return fallback;
  expect(input(index).size() == 1, "a single number", input(index));
  return input(index).elements()[0];
}

Integers Call::list(const char* name, size_t index) const {
  if (has(index)) return integers(index);
  Integers values;
  for (Fields field(attribute(name)); field.find(attribute_field::kInts);) {
    context.budget.fold(static_cast<double>(field.bytes().size()));
    for (int64_t value = 0; field.take(0, value);) values.push_back(value);
  }
  return values;
}

std::vector<float> Call::numbers(const char* name, size_t index) const {
  std::vector<float> values;
  if (has(index)) {
    for (const float value : real(index).elements()) values.push_back(value);
  }
  for (Fields field(attribute(name)); field.find(attribute_field::kFloats);) {
    for (int64_t bits = 0; field.take(sizeof(float), bits);) values.push_back(floatOf(bits));
  }
  return values;
}

int checkedAxis(int64_t axis, int rank) {
  if (axis < -rank || axis >= rank) fail(ErrorCode::InvalidModel, "there is no axis ", axis, " among ", rank);
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

Axes checkedAxes(const Integers& axes, int rank) {
  Axes checked;
  for (const int64_t given : axes) {
    const int axis = checkedAxis(given, rank);
    expect(std::ranges::find(checked, axis) == checked.end(), "each axis at most once");
    checked.push_back(axis);
  }
  return checked;
}

void expect(bool holds, const char* expected, const Tensor& got) {
  if (!holds) fail(ErrorCode::InvalidModel, "expected ", expected, ", got shape ", got.dims());
}

void expect(bool holds, const char* expected) {
  if (!holds) fail(ErrorCode::InvalidModel, "expected ", expected);
}

void refuse(std::string_view what) { fail(ErrorCode::UnsupportedModel, what, " is not supported"); }

}  // namespace fgsm::onnx
