#pragma once

#include <cstddef>
#include <vector>

namespace fgsm {

/// Extents of a row-major tensor.
using Shape = std::vector<int>;

/// 1 GiB of floats, so that sizes in bytes fit 32 bits with room to spare.
inline constexpr size_t kMaxElements = size_t{1} << 28;
inline constexpr size_t kMaxRank = 8;

/// Fails on an empty tensor and on one past the limits above.
size_t elementCount(const Shape& shape);

/// Fails unless `axis` is one of `shape`.
void checkAxis(int axis, const Shape& shape);

/// The product of the extents in [first, last) of a shape that `elementCount` accepts.
size_t product(const Shape& shape, size_t first, size_t last);

/// Elements between neighbours along each axis.
std::vector<int> stridesOf(const Shape& shape);

constexpr size_t divideUp(size_t value, size_t divisor) { return (value + divisor - 1) / divisor; }
constexpr size_t roundUp(size_t value, size_t multiple) { return divideUp(value, multiple) * multiple; }

}  // namespace fgsm
