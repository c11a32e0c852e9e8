#pragma once

#include <emscripten/val.h>

#include "image/taps.h"
#include "onnx/import.h"

/// Reads the `ModelFile` of wasm/js/loading/model-file.ts.
namespace fgsm {

/// The file's bytes have left wasm memory again when this returns.
onnx::Classifier importModelFile(const emscripten::val& file, bool for_training);
ResizeRule resizeRuleOf(const emscripten::val& file);

}  // namespace fgsm
