#pragma once

#include "autodiff/value.h"

namespace fgsm {

/// The same function in fewer operators: zero padding and per-channel scales and shifts (batch norm) move into
/// convolutions, and x·sigmoid(x) becomes one curve.
Value simplify(const Value& output);

}  // namespace fgsm
