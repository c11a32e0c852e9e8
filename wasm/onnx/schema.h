#pragma once

#include <cstdint>

/// The field numbers and element types of onnx.proto that the reader uses.
namespace fgsm::onnx {

namespace model_field {
enum : uint8_t { kProducer = 2, kGraph = 7, kOpset = 8, kMetadata = 14 };
}
namespace opset_field {
enum : uint8_t { kDomain = 1, kVersion = 2 };
}
namespace entry_field {
enum : uint8_t { kKey = 1, kValue = 2 };
}
namespace graph_field {
enum : uint8_t { kNode = 1, kInitializer = 5, kInput = 11, kOutput = 12, kSparseInitializer = 15 };
}
namespace node_field {
enum : uint8_t { kInput = 1, kOutput = 2, kName = 3, kType = 4, kAttribute = 5, kDomain = 7 };
}
namespace attribute_field {
enum : uint8_t { kName = 1, kFloat = 2, kInt = 3, kString = 4, kTensor = 5, kGraph = 6, kFloats = 7, kInts = 8 };
}
/// ValueInfoProto and the messages nested in it.
namespace port_field {
enum : uint8_t { kName = 1, kType = 2, kTensorType = 1, kElementType = 1, kShape = 2, kAxis = 1, kExtent = 1 };
}
namespace tensor_field {
enum : uint8_t {
  kDims = 1,
  kType = 2,
  kFloats = 4,
  kInt32s = 5,
  kInt64s = 7,
  kName = 8,
  kRaw = 9,
  kDoubles = 10,
  kUint64s = 11,
  kExternal = 13,
};
}

namespace element_type {
enum : uint8_t {
  kFloat = 1,
  kUint8 = 2,
  kInt8 = 3,
  kUint16 = 4,
  kInt16 = 5,
  kInt32 = 6,
  kInt64 = 7,
  kBool = 9,
  kFloat16 = 10,
  kDouble = 11,
  kUint32 = 12,
  kUint64 = 13,
  kBfloat16 = 16,
  kUint4 = 21,
  kInt4 = 22,
};

constexpr bool isReal(int64_t type) {
  return type == kFloat || type == kFloat16 || type == kDouble || type == kBfloat16;
}
}  // namespace element_type

}  // namespace fgsm::onnx
