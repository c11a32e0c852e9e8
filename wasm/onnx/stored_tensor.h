#pragma once

#include <string_view>

#include "onnx/budget.h"
#include "onnx/import.h"
#include "onnx/integer_codes.h"

namespace fgsm::onnx {

/// Every function here takes a TensorProto.

Shape storedDims(std::string_view message);

/// The name of the file that holds the elements, or nothing if the message does.
std::string_view externalFileOf(std::string_view message);

/// Reals of any width become float32.
Tensor readTensor(std::string_view message, const std::vector<ExternalFile>& files, IntegerCodes& codes,
                  Budget& budget);

/// Fails for a type that `readTensor` cannot read.
Kind kindOf(int64_t element_type);

/// What is left of `integer` in an integer type: its low bits, in two's complement if the type is signed.
int64_t wrapped(int64_t integer, int64_t element_type);

bool allFinite(std::span<const float> elements);

}  // namespace fgsm::onnx
