#pragma once

#include "autodiff/value.h"

namespace fgsm {

/// The gradients of cotangent · output with respect to `wanted`, as more graph. Only the vjp rules on a path from one
/// of `wanted` to the output are applied.
Values reverse(const Value& output, const Value& cotangent, const Values& wanted);

}  // namespace fgsm
