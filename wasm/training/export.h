#pragma once

#include <string>
#include <string_view>

#include "autodiff/value.h"

namespace fgsm {

/// The graph of `logits`, whose one input is an image [1, H, W, C], as an ONNX file with NCHW input.
std::string exportOnnx(const Value& logits, std::string_view metadata);

}  // namespace fgsm
