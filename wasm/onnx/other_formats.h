#pragma once

#include <string_view>

namespace fgsm::onnx {

/// For bytes that could not be read as ONNX: fails with what they are instead, unless they start as ONNX does.
void refuseOtherFormats(std::string_view bytes);

}  // namespace fgsm::onnx
