#include <memory>
#include <string>

#include "bindings/boundary.h"
#include "bindings/model.h"
#include "bindings/model_file.h"
#include "training/blueprint.h"
#include "training/descent.h"
#include "training/export.h"

namespace fgsm {
namespace {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(LayerList);
EMSCRIPTEN_DECLARE_VAL_TYPE(TallyObject);

/// It fits images as a `Model` does, but has no fixed `network` to run.
struct Trainer : Model {
  Trainer(Trainable parameters, ResizeRule rule) : trainable(std::move(parameters)) {
    const Shape& shape = trainable.imageShape();
    input = {.width = shape[2], .height = shape[1], .channels = shape[3]};
    resize = rule;
  }

  Trainable trainable;
};

uint64_t seedOf(const val& options) { return static_cast<int64_t>(options["seed"].as<double>()); }

std::unique_ptr<Trainer> openTrainer(const val& file) {
  const auto [pixels, logits] = importModelFile(file, /*for_training=*/true);
  return std::make_unique<Trainer>(Trainable(pixels, logits), resizeRuleOf(file));
}

std::unique_ptr<Trainer> buildTrainer(const val& plan) {
  const Blueprint blueprint{.input = plan["input"].as<ImageSize>(),
                            .filters = emscripten::vecFromJSArray<int>(plan["filters"]),
                            .hidden = emscripten::vecFromJSArray<int>(plan["hidden"]),
                            .outputs = plan["outputs"].as<int>(),
                            .seed = seedOf(plan)};
  return std::make_unique<Trainer>(build(blueprint), resizeRuleOf(plan));
}

size_t outputsOf(const Trainer& trainer) { return trainer.trainable.outputSize(); }

void checkImage(const PixelArray& data) { pixelsFrom(data); }

LayerList layersOf(Trainer& trainer) {
  LayerList list(val::array());
  for (const Layer& layer : trainer.trainable.layers()) {
    val entry = val::object();
    const val shape = val::array();
    for (const int extent : layer.shape) shape.call<void>("push", extent);
    entry.set("shape", shape);
    entry.set("weights", toFloatArray(layer.weights));
    entry.set("bias", toFloatArray(layer.bias));
    list.call<void>("push", entry);
  }
  return list;
}

ByteArray save(const Trainer& trainer, const std::string& metadata) {
  const std::string file = exportOnnx(trainer.trainable.snapshot(), metadata);
  return toByteArray({reinterpret_cast<const uint8_t*>(file.data()), file.size()});
}

std::unique_ptr<Descent> descend(Trainer& trainer, const val& settings, int example_count) {
  const OptimizerOptions options{.adam = settings["optimizer"].as<std::string>() == "adam",
                                 .momentum = settings["momentum"].as<float>(),
                                 .weight_decay = settings["weightDecay"].as<float>(),
                                 .max_norm = settings["maxNorm"].as<float>()};
  return std::make_unique<Descent>(trainer.trainable, options, example_count, settings["batchSize"].as<int>(),
                                   seedOf(settings));
}

void add(Descent& descent, const PixelArray& data, size_t label) { descent.add(pixelsFrom(data), label); }

TallyObject learn(Descent& descent, float weight) {
  const auto [loss, correct] = descent.learn(weight);
  TallyObject tally(val::object());
  tally.set("loss", loss);
  tally.set("correct", correct);
  return tally;
}

void update(Descent& descent, float learning_rate) { descent.update(learning_rate); }
void climb(Descent& descent, double epsilon, float step_size) { descent.climb(epsilon, step_size); }
void jitter(Descent& descent, double epsilon) { descent.jitter(epsilon); }

}  // namespace

EMSCRIPTEN_BINDINGS(training) {
  emscripten::register_type<LayerList>("{ shape: number[], weights: Float32Array, bias: Float32Array }[]");
  emscripten::register_type<TallyObject>("{ loss: number, correct: number }");
  emscripten::class_<Descent>("Descent")
      .function("partSize", &Descent::partSize)
      .function("draw", &Descent::draw)
      .function("add", guarded<&add>)
      .function("clear", &Descent::clear)
      .function("learn", guarded<&learn>)
      .function("update", guarded<&update>)
      .function("scatter", &Descent::scatter)
      .function("climb", guarded<&climb>)
      .function("jitter", guarded<&jitter>);
  emscripten::class_<Trainer, emscripten::base<Model>>("Trainer")
      .function("outputs", &outputsOf)
      .function("layers", guarded<&layersOf>)
      .function("save", guarded<&save>)
      .function("descend", guarded<&descend>);
  emscripten::function("openTrainer", guarded<&openTrainer>);
  emscripten::function("buildTrainer", guarded<&buildTrainer>);
  emscripten::function("checkImage", guarded<&checkImage>);
}

}  // namespace fgsm
