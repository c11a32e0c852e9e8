import { callback, checkObject } from "../checks.ts";
import { FgsmError, invalidOption } from "../errors.ts";
import type { Image } from "../images/image.ts";
import type { LoadedModel } from "../loaded-model.ts";
import { Attacker, sceneOf } from "./attacker.ts";
import { epsilonList, unknownOptionWarnings } from "./options.ts";
import { Pacer } from "./pacer.ts";
import { epsilonWarnings, type Plan, planOf, settingsOf } from "./settings.ts";
import { Tally } from "./tally.ts";
import type { EvaluateOptions, Example, Method, MethodOptions, Robustness } from "./types.ts";

type Examples = Iterable<Example> | AsyncIterable<Example>;

/** An entry's own options override the shared ones. */
function plansOf({ method, ...shared }: EvaluateOptions, classes: number): Plan[] {
  const entries: readonly (Method | MethodOptions | undefined)[] = Array.isArray(method) ? method : [method];
  if (entries.length === 0) throw invalidOption("method", "at least one method", method);
  const plans = entries.map((entry) =>
    planOf(typeof entry === "object" && entry ? { ...shared, ...entry } : { ...shared, method: entry }, classes),
  );
  if (plans.some(({ norm }) => norm !== plans[0]?.norm)) {
    const norms = plans.map((plan) => `${plan.method} under ${plan.norm}`).join(", ");
    throw new FgsmError("invalid-option", `norm: a worst case needs one norm, got ${norms}. Set the option norm.`);
  }
  return plans;
}

function countOf(examples: Examples): { total?: number } {
  const { length, size } = examples as { length?: unknown; size?: unknown };
  const total = length ?? size;
  return typeof total === "number" ? { total } : {};
}

export async function evaluate(
  model: LoadedModel,
  examples: Examples,
  options: EvaluateOptions,
): Promise<Robustness[]> {
  if (typeof examples !== "object" || !examples || !(Symbol.iterator in examples || Symbol.asyncIterator in examples)) {
    throw invalidOption("examples", "an array or iterable of { image, label }", examples);
  }
  checkObject("options", options, '{ method: "fgsm", epsilons: [0, 0.1, 0.2] }');
  if ("target" in options && options.target !== undefined) {
    throw invalidOption("target", "none, since accuracy counts any wrong class", options.target);
  }
  const plans = plansOf(options, model.labels.length);
  const epsilons = epsilonList(options.epsilons, (plans[0] as Plan).norm);
  const warnings = unknownOptionWarnings("evaluate", options);
  const tallies = epsilons.map((epsilon) => new Tally(epsilon, plans, warnings));
  const scene = sceneOf(model, options);
  const onProgress = callback("onProgress", options.onProgress);
  const { resolution, signal } = options;
  model.turns.check(signal);

  const findSlope = plans.some(({ recipe }) => !recipe.gradientFree);
  const pacer = new Pacer(model.turns, signal);
  let done = 0;
  let reported = 0;
  let zeroGradients = 0;
  const results = () => tallies.map((tally) => tally.result(done, zeroGradients));

  function report(): void {
    if (reported < done) onProgress?.({ done, ...countOf(examples), results: results() });
    reported = done;
  }

  async function count(attacker: Attacker, image: Image, label: number): Promise<void> {
    const before = attacker.classifyOriginal(findSlope);
    if (before.index !== label) return;
    attacker.aim({ label, target: undefined }, before, findSlope);
    if (findSlope && attacker.slopeIsZero()) zeroGradients++;
    for (const tally of tallies) {
      for (const warning of epsilonWarnings(tally.epsilon, image)) tally.warnings.add(warning);
      const survived: boolean[] = [];
      for (const plan of plans) {
        const settings = settingsOf(plan, tally.epsilon, image, true);
        if (settings.epsilon > 0) await attacker.run(settings, pacer);
        survived.push(settings.epsilon === 0 || !attacker.call((handle) => handle.fooled()));
        if (pacer.due()) await pacer.pause();
      }
      tally.add(survived);
    }
  }

  // Each example takes a turn of its own, so the iterable and other callers may use the model in between.
  for await (const example of examples) {
    try {
      checkObject("example", example, "{ image, label }");
      const label = model.classIndex(example.label, "label");
      await model.withImage(example.image, { resolution, signal }, (image) =>
        Attacker.lend(model, image, scene, (attacker) => count(attacker, image, label)),
      );
    } catch (error) {
      if (!(error instanceof FgsmError) || error.code === "disposed" || error === signal?.reason) throw error;
      throw new FgsmError(error.code, `examples[${done}]: ${error.message}`, { cause: error });
    }
    done++;
    if (pacer.due()) await pacer.pause();
    if (pacer.hasPaused() || done === 1) report();
  }
  report();
  return results();
}
