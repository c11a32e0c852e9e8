#include "onnx/operators/constants.h"

#include <algorithm>
#include <cmath>

#include "onnx/fields.h"
#include "onnx/operators/arithmetic.h"
#include "onnx/operators/indexing.h"
#include "onnx/schema.h"
#include "onnx/stored_tensor.h"
#include "ops/binary.h"

namespace fgsm::onnx {
namespace {

Tensor valueAttribute(const Call& call) {
  Context& context = call.context;
  return readTensor(fieldOf(call.attribute("value"), attribute_field::kTensor).bytes(), context.files, context.codes,
                    context.budget);
}

Tensor integerList(const Call& call, const Integers& integers) {
  return call.context.codes.tensor(integers, {static_cast<int>(integers.size())});
}

Tensor cast(const Call& call, Tensor& x, Kind kind) {
  if (x.kind() == kind) return x;
  if (x.size() == 0) return x.withStored({}, kind);
  if (x.kind() == Kind::Boolean) return x.withStored(x.stored(), kind);
  // The code of 0 is 0.
  if (kind == Kind::Boolean) return x.withStored(scalar(1) - binary(Arithmetic::Equal, x.stored(), scalar(0)), kind);
  if (!x.isConstant()) refuse("an integer that depends on the image");
  IntegerCodes& codes = call.context.codes;
  Buffer elements(x.elements());
  for (float& element : elements) {
    if (kind == Kind::Real) {
      element = static_cast<float>(codes.decode(element));
    } else {
      expect(!std::isnan(element), "numbers, not NaN");
      constexpr float kLimit = 0x1.fffffep62F;
      element = codes.encode(static_cast<int64_t>(std::clamp(element, -kLimit, kLimit)));
    }
  }
  return Tensor::constant(std::move(elements), x.dims(), kind);
}

/// DequantizeLinear's scale or zero point, shaped to broadcast with the weights.
Tensor quantisation(const Call& call, size_t index) {
  Tensor parameter = cast(call, call.input(index), Kind::Real);
  if (parameter.size() == 1) return parameter.reshaped({});
  const Shape& weights = call.input(0).dims();
  const int axis = checkedAxis(call.integer("axis", 1), call.input(0).rank());
  const int block = call.integer("block_size", 0);
  if (block <= 0) {
    Shape dims(weights.size(), 1);
    dims[axis] = weights[axis];
    return parameter.reshaped(dims);
  }
  Shape blocks = weights;
  blocks[axis] = static_cast<int>(divideUp(weights[axis], block));
  expect(parameter.dims() == blocks, "a parameter for each block", parameter);
  Shape copies = blocks;
  copies.insert(copies.begin() + axis + 1, 1);
  parameter = parameter.reshaped(copies);
  copies[axis + 1] = block;
  blocks[axis] *= block;
  parameter = expanded(call, parameter, copies).reshaped(blocks);
  return sliced(parameter, {axis, 0, weights[axis]});
}

}  // namespace

Tensor lowerConstant(Call& call) {
  const auto has = [&](const char* name) { return !call.attribute(name).empty(); };
  if (has("value")) return valueAttribute(call);
  if (has("value_float")) return Tensor::scalar(call.number("value_float", 0));
  if (has("value_ints")) return integerList(call, call.list("value_ints"));
  if (has("value_int")) {
    return call.context.codes.tensor({fieldOf(call.attribute("value_int"), attribute_field::kInt).number()}, {});
  }
  if (!has("value_floats")) refuse("a constant that is sparse or text");
  const std::vector<float> numbers = call.numbers("value_floats");
  return Tensor::constant(Buffer(numbers), {static_cast<int>(numbers.size())});
}

Tensor lowerConstantOfShape(Call& call) {
  const Tensor filling = call.attribute("value").empty() ? Tensor::scalar(0) : valueAttribute(call).reshaped({});
  return expanded(call, filling, narrow(call.integers(0)));
}

Tensor lowerShape(Call& call) {
  const Shape& dims = call.input(0).dims();
  const int rank = call.input(0).rank();
  const auto place = [&](int axis) { return std::clamp(axis < 0 ? axis + rank : axis, 0, rank); };
  const int start = place(call.integer("start", 0));
  const int end = std::max(start, place(call.integer("end", rank)));
  return integerList(call, Integers(dims.begin() + start, dims.begin() + end));
}

Tensor lowerSize(Call& call) { return call.context.codes.tensor({static_cast<int64_t>(call.input(0).size())}, {}); }

Tensor lowerRange(Call& call) {
  Tensor distance = combine(call, Arithmetic::Sub, call.input(1), call.input(0));
  expect(distance.size() == 1 && call.input(2).size() == 1, "single numbers");
  const double steps = static_cast<double>(cast(call, distance, Kind::Real).elements()[0]) /
                       cast(call, call.input(2), Kind::Real).elements()[0];
  expect(std::isfinite(steps), "a step other than 0");
  // In float32, as the specification has it.
  const double count = std::max(std::ceil(static_cast<float>(steps)), 0.0F);
  call.context.budget.fold(count);
  Integers indices(narrow(static_cast<int64_t>(count)));
  for (size_t i = 0; i < indices.size(); ++i) indices[i] = static_cast<int64_t>(i);
  Tensor range = integerList(call, indices);
  range = cast(call, range, distance.kind());
  if (indices.empty()) return range;
  range = combine(call, Arithmetic::Mul, range, call.input(2));
  return combine(call, Arithmetic::Add, range, call.input(0));
}

Tensor lowerCast(Call& call) {
  if (call.has(1)) return cast(call, call.input(0), call.input(1).kind());
  const int type = call.integer("to", 0);
  Tensor result = cast(call, call.input(0), kindOf(type));
  if (result.kind() != Kind::Integer) return result;
  Integers integers = call.context.codes.integers(result);
  for (int64_t& integer : integers) integer = wrapped(integer, type);
  return call.context.codes.tensor(integers, result.dims());
}

Tensor lowerRounding(Call& call) {
  Buffer elements(call.real(0).elements());
  for (float& element : elements) element = call.variant == kUpwards ? std::ceil(element) : std::floor(element);
  return Tensor::constant(std::move(elements), call.input(0).dims());
}

Tensor lowerDequantizeLinear(Call& call) {
  Tensor levels = cast(call, call.input(0), Kind::Real);
  if (call.has(2)) {
    Tensor zero = quantisation(call, 2);
    levels = combine(call, Arithmetic::Sub, levels, zero);
  }
  Tensor scale = quantisation(call, 1);
  return combine(call, Arithmetic::Mul, levels, scale);
}

}  // namespace fgsm::onnx
