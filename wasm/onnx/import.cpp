#include "onnx/import.h"

#include <algorithm>

#include "onnx/fields.h"
#include "onnx/image_input.h"
#include "onnx/logits.h"
#include "onnx/lower.h"
#include "onnx/schema.h"
#include "onnx/stored_tensor.h"
#include "ops/simplify.h"
#include "tensor/error.h"

namespace fgsm::onnx {
namespace {

constexpr size_t kMaxExternalFiles = 4096;

void noteExternalFile(std::string_view tensor, std::vector<std::string>& files) {
  const std::string_view name = externalFileOf(tensor);
  if (name.empty() || std::ranges::find(files, name) != files.end()) return;
  if (files.size() == kMaxExternalFiles) {
    fail(ErrorCode::TooLarge, "the weights are in over ", kMaxExternalFiles, " files. Save them in one.");
  }
  files.emplace_back(name);
}

/// The stored weights are finite, but what is computed from them at load may not be.
void checkConstants(const Value& logits) {
  for (const Value& value : topologicalOrder({logits})) {
    if (allFinite(value.data())) continue;
    fail(ErrorCode::NotFinite, "the model's constants of shape ", value.shape(),
         " come out as NaN or infinity, as from a negative variance or a division by zero. Export a sound checkpoint.");
  }
}

}  // namespace

Summary summarise(std::string_view bytes) {
  const Graph graph = readGraph(bytes);
  Summary summary{.metadata = std::string(graph.metadata)};
  for (const Slot& slot : graph.slots) noteExternalFile(slot.stored, summary.external_files);
  for (const Node& node : graph.nodes) {
    noteExternalFile(fieldOf(attributeOf(node, "value"), attribute_field::kTensor).bytes(), summary.external_files);
  }
  // Now, so that nobody is asked for options or more files for a model that cannot be loaded.
  checkNodes(graph, scoresOutput(graph));
  return summary;
}

Classifier importClassifier(std::string_view bytes, const ImportOptions& options) {
  const Graph graph = readGraph(bytes);
  const int output = scoresOutput(graph);
  checkNodes(graph, output);
  const Port input = imagePort(graph);
  uint64_t file_bytes = bytes.size();
  for (const ExternalFile& file : options.external_files) file_bytes += file.bytes.size();

  const ImageInput image = imageInput(graph, input, options);
  Context context{.graph = graph,
                  .files = options.external_files,
                  .budget = Budget(file_bytes),
                  .declared_batch = image.declared_batch,
                  .for_training = options.for_training};
  const Value logits = simplify(logitsOf(lower(context, input.slot, image.tensor, output)));
  checkConstants(logits);
  return {image.pixels, logits};
}

}  // namespace fgsm::onnx
