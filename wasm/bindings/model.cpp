#include "bindings/model.h"

#include "attacks/loss.h"
#include "autodiff/network.h"
#include "bindings/boundary.h"
#include "bindings/image.h"
#include "bindings/model_file.h"
#include "image/resize.h"
#include "kernels/simd.h"

namespace fgsm {
namespace {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(Gradient);

std::unique_ptr<Model> openModel(const val& file) {
  const auto [pixels, logits] = importModelFile(file, /*for_training=*/false);
  const Shape& shape = pixels.shape();
  const ImageSize input{.width = shape[2], .height = shape[1], .channels = shape[3]};
  return std::make_unique<Model>(std::make_unique<Network>(pixels, logits), input, resizeRuleOf(file));
}

ImageSize inputOf(const Model& model) { return model.input; }

size_t outputsOf(const Model& model) { return model.network->outputSize(); }

PixelArray fit(const Model& model, const PixelArray& data, ImageSize from, ImageSize to) {
  return fitImage(data, from, to, model.resize);
}

FloatArray logits(Model& model, const PixelArray& data) {
  return toFloatArray(model.network->evaluate(pixelsFrom(data)));
}

Gradient gradientOf(Function& function, const PixelArray& data, int label) {
  Buffer pixels = pixelsFrom(data);
  const auto logits = function.forward(pixels);
  Buffer cotangent(logits.size());
  const Loss loss = crossEntropy(logits, label < 0 ? winner(logits) : label, cotangent);
  const float* slope = function.backward(cotangent).data();
  const auto scale = static_cast<float>(loss.gradientScale());
  simd::map(pixels.size(), pixels.data(), [scale](simd::Floats x) { return x * scale; }, slope);
  Gradient result(val::object());
  result.set("loss", loss.value());
  result.set("data", toFloatArray(pixels));
  return result;
}

/// A negative label stands for the model's own prediction.
Gradient gradient(Model& model, const PixelArray& data, ImageSize size, int label) {
  if (size == model.input) return gradientOf(*model.network, data, label);
  Resize resize(size, model.input, model.resize, depthOf(data));
  Chain chain(resize, *model.network);
  return gradientOf(chain, data, label);
}

}  // namespace

EMSCRIPTEN_BINDINGS(model) {
  emscripten::register_type<Gradient>("{ loss: number, data: Float32Array }");
  emscripten::class_<Model>("Model")
      .function("input", &inputOf)
      .function("outputs", &outputsOf)
      .function("fit", guarded<&fit>)
      .function("logits", guarded<&logits>)
      .function("gradient", guarded<&gradient>);
  emscripten::function("openModel", guarded<&openModel>);
}

}  // namespace fgsm
