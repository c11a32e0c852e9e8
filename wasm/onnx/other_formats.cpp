#include "onnx/other_formats.h"

#include <algorithm>

#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

using namespace std::string_view_literals;

struct Format {
  size_t offset;
  std::string_view signature;
  /// Text near the start that tells apart formats with one signature.
  std::string_view marker;
  const char* description;
};

constexpr const char* kPyTorch = "a PyTorch checkpoint or another pickle. Convert the model with torch.onnx.export";
constexpr const char* kKeras = "a Keras model. Convert it with model.export(path, format=\"onnx\")";
constexpr const char* kTensorFlowJs =
    "a TensorFlow.js model. Convert it with python -m tf2onnx.convert --tfjs model.json --output model.onnx";
constexpr const char* kArchive = "a compressed archive. Unpack it and load the .onnx file inside";
constexpr const char* kImage = "an image. Pass the model's .onnx file";

/// The first match wins.
constexpr Format kFormats[] = {
    {8, "{\"", "data_offsets", "safetensors weights, with no graph. Load them in PyTorch and use torch.onnx.export"},
    {4, "TFL3", "", "a TensorFlow Lite model. Convert it with python -m tf2onnx.convert --tflite"},
    {4, "ORTM", "", "in onnxruntime's own .ort format. Load the .onnx file that it was made from"},
    {0, "version https://git-lfs", "", "a Git LFS pointer. Run `git lfs pull`, or download the file itself"},
    {0, "<", "", "an HTML page, such as a server's error page. Check that the address leads to the raw file"},
    {0, "PK\3\4", ".pkl", kPyTorch},
    {0, "PK\3\4", "/data/", kPyTorch},
    {0, "PK\3\4", "keras_version", kKeras},
    {0, "PK\3\4", "", kArchive},
    {0, "\x1f\x8b", "", kArchive},
    {0, "\x80", "", kPyTorch},
    {0, "\x89HDF", "", kKeras},
    {0, "{", "modelTopology", kTensorFlowJs},
    {0, "{", "weightsManifest", kTensorFlowJs},
    {0, "{", "", "JSON, such as a configuration or a server's error. Pass the model's .onnx file"},
    {0, "\x89PNG", "", kImage},
    {0, "\xff\xd8\xff", "", kImage},
    {0, "\x08\x01\x12", "serve", "a TensorFlow SavedModel. Convert it with python -m tf2onnx.convert --saved-model"},
};

}  // namespace

void refuseOtherFormats(std::string_view bytes) {
  if (bytes.empty()) fail(ErrorCode::InvalidModel, "the model file is empty. Download or export it again.");
  constexpr size_t kSearched = 1 << 16;
  const std::string_view head = bytes.substr(0, kSearched);
  // Text may start with a byte-order mark and white space.
  const size_t blank = head.find_first_not_of("\xef\xbb\xbf \t\r\n"sv);
  for (const Format& format : kFormats) {
    const size_t start = std::min(format.offset > 0 ? format.offset : blank, head.size());
    if (head.substr(start).starts_with(format.signature) && head.find(format.marker) != std::string_view::npos) {
      fail(ErrorCode::InvalidModel, "this is not an ONNX file: it is ", format.description, ".");
    }
  }
  // Every exporter writes the IR version first.
  if (bytes[0] != '\x08') {
    fail(ErrorCode::InvalidModel, "this is not an ONNX file, or its start is corrupt. Export the model as .onnx.");
  }
}

}  // namespace fgsm::onnx
