#include "tensor/shape.h"

#include "tensor/error.h"

namespace fgsm {

size_t elementCount(const Shape& shape) {
  if (shape.size() > kMaxRank) fail(ErrorCode::TooLarge, "a tensor of shape ", shape, " has over ", kMaxRank, " axes");
  uint64_t count = 1;
  for (const int extent : shape) {
    if (extent < 1) fail(ErrorCode::InvalidModel, "a tensor of shape ", shape, " is empty");
    count *= extent;
    if (count > kMaxElements) {
      fail(ErrorCode::TooLarge, "a tensor of shape ", shape, " is over the limit of ", kMaxElements, " elements");
    }
  }
  return count;
}

void checkAxis(int axis, const Shape& shape) {
  if (axis < 0 || std::cmp_greater_equal(axis, shape.size()))
    fail(ErrorCode::InvalidModel, "shape ", shape, " has no axis ", axis);
}

size_t product(const Shape& shape, size_t first, size_t last) {
  size_t count = 1;
  for (size_t axis = first; axis < last; ++axis) count *= shape[axis];
  return count;
}

std::vector<int> stridesOf(const Shape& shape) {
  std::vector<int> strides(shape.size());
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    strides[axis] = static_cast<int>(product(shape, axis + 1, shape.size()));
  }
  return strides;
}

}  // namespace fgsm
