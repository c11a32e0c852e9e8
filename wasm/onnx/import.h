#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "autodiff/value.h"

namespace fgsm::onnx {

/// The most that a model's files may hold together. Check it before copying them into wasm memory.
inline constexpr uint64_t kMaxFileBytes = uint64_t{1} << 30;

/// What must be known before importing.
struct Summary {
  /// The value of the `fgsm-wasm` metadata entry, or nothing.
  std::string metadata;
  /// The files that hold weights outside the model, as it names them. None is absolute or leaves the model's folder.
  std::vector<std::string> external_files;
};

/// Skips the weights, so it is quick. If the bytes are not an ONNX model, the error says what they look like.
Summary summarise(std::string_view bytes);

struct ExternalFile {
  std::string name;
  std::string_view bytes;
};

struct ImportOptions {
  /// The image size in pixels, for a file that leaves it open or has a flat input. 0 takes it from the file.
  int width = 0;
  int height = 0;
  /// The file's graph receives (pixel − mean) / deviation. Each has one value, or one per channel.
  std::vector<float> mean = {0};
  std::vector<float> deviation = {1};
  std::vector<ExternalFile> external_files;
  /// Lays every dense neuron's weights out like the image that it reads, as training shows them.
  bool for_training = false;
};

/// A simplified graph. It refers to none of the bytes that it was read from.
struct Classifier {
  /// [1, height, width, channels] in [0, 1], whatever the file's layout.
  Value pixels;
  /// [1, classes], before any final Softmax, LogSoftmax or Sigmoid.
  Value logits;
};

Classifier importClassifier(std::string_view bytes, const ImportOptions& options);

}  // namespace fgsm::onnx
