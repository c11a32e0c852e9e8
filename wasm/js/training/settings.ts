import { length } from "../attacks/options.ts";
import { callback, checkObject, integer, number, oneOf } from "../checks.ts";
import { FgsmError } from "../errors.ts";
import type { AdversarialOptions, TrainOptions } from "./types.ts";

/** Checked options as plain data. `steps` is left open when `epochs` decides it. */
export interface Settings extends Required<Omit<TrainOptions, "steps" | "adversarial" | "signal" | "onStep">> {
  steps: number | undefined;
  adversarial: Required<AdversarialOptions> | undefined;
}

/** A new model takes long steps. They would undo what a loaded one has learnt. */
const LEARNING_RATES = { new: { adam: 0.005, sgd: 0.05 }, loaded: { adam: 0.0002, sgd: 0.001 } };
export type Start = keyof typeof LEARNING_RATES;

const MAX_STEPS = 1e9;

export const checkSeed = (seed: unknown): number =>
  integer("seed", seed, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) ?? 0;

/** An option that would be ignored is a mistake that training would hide. */
function refuse(options: object, names: string[], prefix: string, reason: string): void {
  const name = names.find((each) => Reflect.get(options, each) !== undefined);
  if (name !== undefined) throw new FgsmError("invalid-option", `${prefix}${name}: ${reason}.`);
}

export function refuseUnknown(options: object, known: string[], prefix: string): void {
  const unknown = Object.keys(options).filter((name) => !known.includes(name));
  refuse(options, unknown, prefix, `there is no such option. The options are ${known.join(", ")}`);
}

function resolveAdversarial(options: AdversarialOptions): Required<AdversarialOptions> {
  checkObject("adversarial", options, '{ method: "fgsm", epsilon: 0.25 }');
  const method = oneOf("adversarial.method", options.method, ["fgsm", "pgd", "noise"]) ?? "fgsm";
  if (method !== "pgd") refuse(options, ["steps", "stepSize"], "adversarial.", 'only the method "pgd" takes it');
  const epsilon = length("adversarial.epsilon", options.epsilon ?? null, "linf") as number;
  const steps = integer("adversarial.steps", options.steps, 1, 10_000) ?? (method === "pgd" ? 7 : 1);
  const resolved = {
    method,
    epsilon,
    alpha: number("adversarial.alpha", options.alpha, 0, 1) ?? 0.5,
    steps,
    // Madry et al. 2018: far enough to cross the ball from any start.
    stepSize:
      length("adversarial.stepSize", options.stepSize, "linf") ??
      (method === "pgd" ? (2.5 * epsilon) / steps : epsilon),
  };
  refuseUnknown(options, Object.keys(resolved), "adversarial.");
  return resolved;
}

export function resolveSettings(options: TrainOptions, start: Start): Settings {
  checkObject("options", options, "{ epochs: 3 }");
  callback("onStep", options.onStep);
  const optimizer = oneOf("optimizer", options.optimizer, ["adam", "sgd"]) ?? "adam";
  if (optimizer === "adam") refuse(options, ["momentum"], "", 'only the optimizer "sgd" takes it');
  if (options.steps !== undefined) refuse(options, ["epochs"], "", "give this or steps, not both");
  const settings = {
    epochs: number("epochs", options.epochs, 1e-6, 1e6) ?? 3,
    steps: integer("steps", options.steps, 1, MAX_STEPS),
    batchSize: integer("batchSize", options.batchSize, 1, MAX_STEPS) ?? 32,
    optimizer,
    learningRate: number("learningRate", options.learningRate, 0, 1e6) ?? LEARNING_RATES[start][optimizer],
    schedule: oneOf("schedule", options.schedule, ["cosine", "constant"]) ?? "cosine",
    momentum: number("momentum", options.momentum, 0, 1) ?? 0.9,
    weightDecay: number("weightDecay", options.weightDecay, 0, 1e6) ?? 0,
    maxNorm: number("maxNorm", options.maxNorm, 1e-6, Number.POSITIVE_INFINITY) ?? Number.POSITIVE_INFINITY,
    adversarial: options.adversarial === undefined ? undefined : resolveAdversarial(options.adversarial),
    seed: checkSeed(options.seed),
  };
  refuseUnknown(options, [...Object.keys(settings), "signal", "onStep"], "");
  return settings;
}
