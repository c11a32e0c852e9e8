#include "attacks/attack.h"

#include <optional>

#include "attacks/loss.h"
#include "bindings/boundary.h"
#include "bindings/model.h"
#include "defences/defence.h"
#include "image/resize.h"

namespace fgsm {
namespace {

using emscripten::val;

EMSCRIPTEN_DECLARE_VAL_TYPE(Verdict);

/// A model with what stands in front of it: a defence, then the resize of a picture of another size.
class Pipeline {
 public:
  Pipeline(Model& model, ImageSize size, Depth depth, std::unique_ptr<Defence> defence)
      : network_(*model.network), defence_(std::move(defence)) {
    if (size != model.input) resized_.emplace(resize_.emplace(size, model.input, model.resize, depth), network_);
    if (defence_) defended_.emplace(*defence_, bare());
  }

  Function& bare() { return resized_ ? *resized_ : network_; }
  Function& whole() { return defended_ ? *defended_ : bare(); }

 private:
  Function& network_;
  std::unique_ptr<Defence> defence_;
  std::optional<Resize> resize_;
  std::optional<Chain> resized_;
  std::optional<Chain> defended_;
};

/// `defence` is a `Filter` of wasm/js/attacks/defence.ts, or undefined.
std::unique_ptr<Defence> defenceFrom(const val& defence, ImageSize size, Depth depth) {
  if (defence.isUndefined()) return nullptr;
  const auto type = static_cast<DefenceType>(defence["type"].as<int>());
  return makeDefence(type, defence["strength"].as<float>(), size, depth);
}

/// Runs attacks on one picture, one after another. wasm/js/attacks/attacker.ts drives it.
struct Attacker {
  Attacker(Model& model, const PixelArray& data, ImageSize size, const val& mask, const val& defence, bool adaptive)
      : depth(depthOf(data)),
        pipeline(model, size, depth, defenceFrom(defence, size, depth)),
        judged_apart(!adaptive && !defence.isUndefined()),
        problem(judged_apart ? pipeline.bare() : pipeline.whole(), pixelsFrom(data), size, depth,
                mask.isUndefined() ? Buffer() : floatsFrom(mask)) {}

  const Iterate& iterate(bool result) const { return result ? attack->result() : attack->current(); }
  std::span<const float> logits(bool result) {
    if (result && judged_apart) return pipeline.whole().evaluate(iterate(result).pixels);
    return iterate(result).logits;
  }

  Depth depth;
  Pipeline pipeline;
  /// The attack sees the bare model, and the verdicts are those of the defended one.
  bool judged_apart;
  Problem problem;
  std::unique_ptr<Attack> attack;
};

std::unique_ptr<Attacker> openAttacker(Model& model, const PixelArray& data, ImageSize size, const val& mask,
                                       const val& defence, bool adaptive) {
  return std::make_unique<Attacker>(model, data, size, mask, defence, adaptive);
}

FloatArray classifyOriginal(Attacker& self, bool for_slope) {
  Buffer judged;
  if (self.judged_apart) judged = Buffer(self.pipeline.whole().evaluate(self.problem.original()));
  self.problem.classifyOriginal(for_slope);
  return toFloatArray(self.judged_apart ? judged : self.problem.originalLogits());
}

void restore(Attacker& self, const FloatArray& logits, const FloatArray& slope) {
  self.problem.restore(floatsFrom(logits), floatsFrom(slope));
}

void aim(Attacker& self, int index, bool targeted, bool find_slope) {
  self.problem.setGoal({static_cast<size_t>(index), targeted});
  if (find_slope) self.problem.findOriginalSlope();
}

FloatArray slope(Attacker& self) { return toFloatArray(self.problem.originalSlope()); }

bool slopeIsZero(Attacker& self) {
  return std::ranges::all_of(self.problem.originalSlope(), [](float value) { return value == 0; });
}

/// The dual norm of the loss's true gradient at the original.
double gradientNorm(Attacker& self, int norm) {
  const Problem& problem = self.problem;
  const Loss loss = crossEntropy(problem.originalLogits(), problem.goal().index);
  return loss.gradientScale() * dualNorm(static_cast<Norm>(norm), problem.originalSlope());
}

double lossOf(Attacker& self, const FloatArray& logits) {
  return crossEntropy(floatsFrom(logits), self.problem.goal().index).value();
}

void start(Attacker& self, Settings settings) {
  // A change that just fools the bare model says nothing about the defended one.
  settings.stop_when_fooled = settings.stop_when_fooled && !self.judged_apart;
  self.attack.reset();  // Before the next one takes its memory.
  self.attack = makeAttack(self.problem, settings);
}

bool advance(Attacker& self) { return self.attack->advance(); }

bool fooled(Attacker& self) { return self.problem.goal().met(self.logits(true)); }

Verdict verdict(Attacker& self, bool result) {
  const Problem& problem = self.problem;
  const auto logits = self.logits(result);
  const Distance distance = distanceBetween(self.iterate(result).pixels, problem.original(), problem.eightBit());
  Verdict object(val::object());
  object.set("success", problem.goal().met(logits));
  object.set("loss", crossEntropy(logits, problem.goal().index).value());
  object.set("logits", toFloatArray(logits));
  object.set("linf", distance.linf);
  object.set("l2", distance.l2);
  object.set("l0", distance.l0);
  return object;
}

PixelArray pixels(Attacker& self, bool result) { return toPixelArray(self.iterate(result).pixels, self.depth); }

FloatArray perturbation(Attacker& self, bool result) {
  Buffer change(self.problem.original().size());
  combine(change, 1, self.iterate(result).pixels, -1, self.problem.original());
  return toFloatArray(change);
}

PixelArray defend(const PixelArray& data, ImageSize size, const val& defence) {
  const Depth depth = depthOf(data);
  return toPixelArray(defenceFrom(defence, size, depth)->evaluate(pixelsFrom(data)), depth);
}

// Enumerations cross as their indices.
template <auto kMember>
int enumIn(const Settings& settings) {
  return static_cast<int>(settings.*kMember);
}

template <auto kMember>
void setEnumIn(Settings& settings, int index) {
  settings.*kMember = static_cast<std::remove_reference_t<decltype(settings.*kMember)>>(index);
}

}  // namespace

EMSCRIPTEN_BINDINGS(attack) {
  emscripten::register_type<Verdict>(
      "{ success: boolean, loss: number, logits: Float32Array, linf: number, l2: number, l0: number }");
  emscripten::value_object<Settings>("Settings")
      .field("family", &enumIn<&Settings::family>, &setEnumIn<&Settings::family>)
      .field("norm", &enumIn<&Settings::norm>, &setEnumIn<&Settings::norm>)
      .field("epsilon", &Settings::epsilon)
      .field("steps", &Settings::steps)
      .field("stepSize", &Settings::step_size)
      .field("runs", &Settings::runs)
      .field("randomStart", &Settings::random_start)
      .field("decay", &Settings::decay)
      .field("dlr", &Settings::dlr)
      .field("candidates", &Settings::candidates)
      .field("overshoot", &Settings::overshoot)
      .field("confidence", &Settings::confidence)
      .field("keepLast", &Settings::keep_last)
      .field("stopWhenFooled", &Settings::stop_when_fooled)
      .field("seed", &Settings::seed);
  emscripten::class_<Attacker>("Attacker")
      .function("classifyOriginal", guarded<&classifyOriginal>)
      .function("restore", guarded<&restore>)
      .function("aim", guarded<&aim>)
      .function("slope", guarded<&slope>)
      .function("slopeIsZero", guarded<&slopeIsZero>)
      .function("gradientNorm", guarded<&gradientNorm>)
      .function("lossOf", guarded<&lossOf>)
      .function("start", guarded<&start>)
      .function("advance", guarded<&advance>)
      .function("fooled", guarded<&fooled>)
      .function("verdict", guarded<&verdict>)
      .function("pixels", guarded<&pixels>)
      .function("perturbation", guarded<&perturbation>);
  emscripten::function("openAttacker", guarded<&openAttacker>);
  emscripten::function("defend", guarded<&defend>);
}

}  // namespace fgsm
