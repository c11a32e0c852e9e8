#include "bindings/model_file.h"

#include <string>
#include <vector>

#include "bindings/boundary.h"

namespace fgsm {
namespace {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(Summary);

std::vector<float> numbersFrom(const val& array) {
  const Buffer numbers = floatsFrom(array);
  return {numbers.begin(), numbers.end()};
}

Summary summarise(const ByteArray& bytes) {
  const auto [metadata, external_files] = onnx::summarise(bytesFrom(bytes).text());
  const val names = val::array();
  for (const std::string& name : external_files) names.call<void>("push", name);
  Summary summary(val::object());
  summary.set("metadata", metadata);
  summary.set("externalFiles", names);
  return summary;
}

}  // namespace

onnx::Classifier importModelFile(const val& file, bool for_training) {
  onnx::ImportOptions options{.width = file["inputSize"]["width"].as<int>(),
                              .height = file["inputSize"]["height"].as<int>(),
                              .mean = numbersFrom(file["normalize"]["mean"]),
                              .deviation = numbersFrom(file["normalize"]["std"]),
                              .for_training = for_training};
  const val external_data = file["externalData"];
  const int count = external_data["length"].as<int>();
  std::vector<Bytes> weights;
  for (int i = 0; i < count; ++i) {
    weights.push_back(bytesFrom(external_data[i]["bytes"]));
    options.external_files.push_back({external_data[i]["name"].as<std::string>(), weights.back().text()});
  }
  return onnx::importClassifier(bytesFrom(file["bytes"]).text(), options);
}

ResizeRule resizeRuleOf(const val& file) {
  const val crop = file["resize"]["crop"];
  const bool bicubic = file["resize"]["filter"].as<std::string>() == "bicubic";
  return {crop.isNumber() ? crop.as<double>() : 0, bicubic ? Filter::Bicubic : Filter::Bilinear};
}

EMSCRIPTEN_BINDINGS(model_file) {
  emscripten::register_type<Summary>("{ metadata: string, externalFiles: string[] }");
  emscripten::function("summarise", guarded<&summarise>);
}

}  // namespace fgsm
