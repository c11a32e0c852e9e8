#include "onnx/integer_codes.h"

#include "tensor/error.h"

namespace fgsm::onnx {

float IntegerCodes::encode(int64_t integer) {
  if (integer > -kFirstLarge && integer < kFirstLarge) return static_cast<float>(integer);
  const auto place = static_cast<int64_t>(large_.size());
  if (place == kFirstLarge) fail(ErrorCode::TooLarge, "the model holds over ", kFirstLarge, " large integers");
  large_.push_back(integer);
  return static_cast<float>(kFirstLarge + place);
}

int64_t IntegerCodes::decode(float code) const {
  const auto integer = static_cast<int64_t>(code);
  return integer < kFirstLarge ? integer : large_[integer - kFirstLarge];
}

Tensor IntegerCodes::tensor(const Integers& integers, const Shape& dims) {
  Buffer codes(integers.size());
  for (size_t i = 0; i < integers.size(); ++i) codes[i] = encode(integers[i]);
  return Tensor::constant(std::move(codes), dims, Kind::Integer);
}

Integers IntegerCodes::integers(Tensor& tensor) const {
  if (tensor.kind() == Kind::Real) fail(ErrorCode::InvalidModel, "expected integers, got floats");
  Integers integers;
  for (const float code : tensor.elements()) integers.push_back(decode(code));
  return integers;
}

int narrow(int64_t integer) {
  constexpr auto kLimit = static_cast<int64_t>(kMaxElements);
  if (integer < -kLimit || integer > kLimit) {
    fail(ErrorCode::TooLarge, "a size of ", integer, " is over the limit of ", kLimit, " elements in a tensor");
  }
  return static_cast<int>(integer);
}

Shape narrow(const Integers& integers) {
  Shape shape;
  for (const int64_t integer : integers) shape.push_back(narrow(integer));
  return shape;
}

}  // namespace fgsm::onnx
