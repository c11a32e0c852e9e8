import type { Settings } from "#generated/core-fixed";
import { flag, integer, number, oneOf } from "../checks.ts";
import { FgsmError } from "../errors.ts";
import { type Image, isFloat } from "../images/image.ts";
import { length } from "./options.ts";
import type { Method, MethodOptions, Norm } from "./types.ts";

/** In the order of `Norm` in wasm/attacks/ball.h. */
export const NORMS = ["linf", "l2"] as const;
const MAX_STEPS = 1_000_000;
const MAX_RUNS = 1000;

interface Recipe {
  /** The index of its `Family` in wasm/attacks/attack.h. */
  family: number;
  /** By the number of channel values. Without it, the method takes one step whatever is asked. */
  steps?: (values: number) => number;
  stepSize?: (epsilon: number, steps: number, values: number) => number;
  norm?: Norm;
  minimal?: boolean;
  restarts?: boolean;
  gradientFree?: boolean;
}

const RECIPES: Record<Method, Recipe> = {
  fgsm: { family: 0 },
  ifgsm: { family: 0, steps: () => 4, stepSize: (epsilon, steps) => epsilon / steps },
  // Madry et al. take 2.5·ε / steps, so that a run can cross the ball. Long runs are stronger with a floor under it.
  pgd: {
    family: 0,
    steps: () => 20,
    stepSize: (epsilon, steps) => epsilon * Math.max(2.5 / steps, 0.1),
    restarts: true,
  },
  mifgsm: { family: 0, steps: () => 10, stepSize: (epsilon, steps) => epsilon / steps },
  noise: { family: 1, gradientFree: true },
  apgd: { family: 2, steps: () => 100, stepSize: (epsilon) => 2 * epsilon, restarts: true },
  deepfool: { family: 3, steps: () => 50, norm: "l2", minimal: true },
  cw: { family: 4, steps: () => 100, stepSize: () => 0.3, norm: "l2", minimal: true },
  // Papernot et al. give up once 14.5% of the values have changed, two in each step.
  jsma: {
    family: 5,
    steps: (values) => Math.min(Math.max(Math.ceil((0.145 * values) / 2), 50), 1000),
    // On a photo a full swing goes far past where the gradient holds, and more values have to change.
    stepSize: (_epsilon, _steps, values) => (values > 10_000 ? 0.25 : 1),
    minimal: true,
  },
  square: { family: 6, steps: () => 5000, gradientFree: true },
};
const METHODS = Object.keys(RECIPES) as Method[];

/** Checks a method's options, and fills in the defaults that depend on neither picture nor epsilon. */
export function planOf(options: MethodOptions, classes: number) {
  const method = oneOf("method", options.method, METHODS) ?? "fgsm";
  const recipe = RECIPES[method];
  const norm = oneOf("norm", options.norm, NORMS) ?? recipe.norm ?? "linf";
  const restarts = integer("restarts", options.restarts, 1, MAX_RUNS) ?? 1;
  const searchSteps = integer("searchSteps", options.searchSteps, 1, 100) ?? 5;
  const decay = number("decay", options.decay, 0, 1) ?? 1;
  const randomStart = (flag("randomStart", options.randomStart) ?? true) && recipe.restarts === true;
  return {
    method,
    recipe,
    norm,
    steps: integer("steps", options.steps, 1, MAX_STEPS),
    stepSize: method === "cw" ? number("stepSize", options.stepSize, 0, 1) : length("stepSize", options.stepSize, norm),
    /** Whether its first step follows the gradient at the original. */
    startsFromSlope: method === "jsma" || (recipe.family === 0 && !randomStart),
    // A single iterate is also the best one, and needs no copy.
    keepLast: oneOf("keep", options.keep, ["best", "last"]) === "last" || !recipe.steps,
    runs: method === "cw" ? searchSteps : recipe.restarts ? restarts : 1,
    randomStart,
    decay: method === "mifgsm" ? decay : 0,
    dlr: oneOf("loss", options.loss, ["ce", "dlr"]) === "dlr" && method === "apgd",
    candidates: Math.min(integer("candidates", options.candidates, 1, MAX_STEPS) ?? 9, classes - 1),
    overshoot: number("overshoot", options.overshoot, 0, 100) ?? 0.02,
    confidence: number("confidence", options.confidence, 0, 1e6) ?? 0,
    seed: integer("seed", options.seed, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER) ?? 0,
  };
}
export type Plan = ReturnType<typeof planOf>;

/** The checked `epsilon` option, which is infinite where a minimal attack has no bound. */
export function epsilonOf({ method, recipe, norm }: Plan, epsilon: unknown): number {
  if (recipe.minimal && (epsilon === undefined || epsilon === Infinity)) return Infinity;
  const checked = length("epsilon", epsilon, norm);
  if (checked !== undefined) return checked;
  const remedy = norm === "linf" ? "Try 4/255 on a photo, or 0.2 on a digit" : "Try 2";
  throw new FgsmError("invalid-option", `epsilon: "${method}" needs a bound on the change, in pixel units. ${remedy}.`);
}

/** The whole levels within epsilon. The allowance lets 8 / 255 mean 8 even after it has been through a float32. */
const levelsIn = (epsilon: number): number => Math.floor(255 * epsilon * (1 + 2 ** -23));

/** The part of epsilon that the picture can use. */
export function usableEpsilon(epsilon: number, norm: Norm, image: Image): number {
  if (isFloat(image)) return epsilon;
  const levels = levelsIn(epsilon);
  return norm === "linf" || levels === 0 ? levels / 255 : epsilon;
}

export function epsilonWarnings(epsilon: number, image: Image): string[] {
  if (isFloat(image) || epsilon === 0 || levelsIn(epsilon) > 0) return [];
  const remedy = "Raise it, or pass the pixels as a Float32Array";
  return [`Epsilon ${epsilon} is under one level (1/255), so nothing can change in an 8-bit image. ${remedy}.`];
}

/** Spelled out, because `evaluate` calls this for every run, and a spread costs as much as a small model's layer. */
export function settingsOf(plan: Plan, bound: number, image: Image, stopWhenFooled = false): Settings {
  const { recipe } = plan;
  const values = image.data.length;
  const epsilon = usableEpsilon(bound, plan.norm, image);
  const steps = recipe.steps ? (plan.steps ?? recipe.steps(values)) : 1;
  return {
    family: recipe.family,
    norm: NORMS.indexOf(plan.norm),
    epsilon,
    steps,
    stepSize: recipe.stepSize ? (plan.stepSize ?? recipe.stepSize(epsilon, steps, values)) : epsilon,
    runs: plan.runs,
    randomStart: plan.randomStart,
    decay: plan.decay,
    dlr: plan.dlr,
    candidates: plan.candidates,
    overshoot: plan.overshoot,
    confidence: plan.confidence,
    keepLast: plan.keepLast,
    stopWhenFooled: stopWhenFooled && !plan.keepLast,
    seed: plan.seed,
  };
}
