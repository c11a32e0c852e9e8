#pragma once

#include <memory>

#include "kernels/kernel.h"

namespace fgsm {

/// Sums [outer, count, inner] to [outer, inner].
std::unique_ptr<Kernel> makeSummation(size_t outer, size_t count, size_t inner);

}  // namespace fgsm
