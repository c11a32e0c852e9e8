import { number } from "../checks.ts";
import { FgsmError, invalidOption } from "../errors.ts";
import type { Norm } from "./types.ts";

/** Far above the diameter of any picture, and far below what a float32 can hold. */
const LONGEST = 1e6;
const MAX_EPSILONS = 10_000;

/** An epsilon or a step size, in pixel units. */
export function length(name: string, value: unknown, norm: Norm): number | undefined {
  if (norm === "linf" && typeof value === "number" && value > 1 && value <= 255) {
    const problem = `${name}: expected pixel units from 0 to 1, got ${value}`;
    throw new FgsmError("invalid-option", `${problem}. For ${value} levels of an 8-bit image, write ${value}/255.`);
  }
  return number(name, value, 0, norm === "linf" ? 1 : LONGEST);
}

export function epsilonList(epsilons: ArrayLike<number> | undefined, norm: Norm): number[] {
  if (typeof epsilons !== "object" || !epsilons || !(epsilons.length > 0 && epsilons.length <= MAX_EPSILONS)) {
    throw invalidOption("epsilons", `a list of 1 to ${MAX_EPSILONS} numbers such as [0, 4 / 255, 8 / 255]`, epsilons);
  }
  return Array.from(epsilons, (epsilon, index) => length(`epsilons[${index}]`, epsilon ?? null, norm) as number);
}

const GOAL_OPTIONS = "label target mask resolution defence adaptive signal norm";
const METHOD_OPTIONS =
  "method steps stepSize seed restarts randomStart decay loss candidates overshoot confidence searchSteps keep";
const namesIn = (...lists: string[]) => new Set(lists.join(" ").split(" "));
const OPTIONS = {
  attack: namesIn(GOAL_OPTIONS, METHOD_OPTIONS, "epsilon details reuse onStep stepImages"),
  sweep: namesIn(GOAL_OPTIONS, "epsilons images"),
  evaluate: namesIn(GOAL_OPTIONS, METHOD_OPTIONS, "epsilons onProgress"),
};

/** Other libraries say `alpha` or `iterations`, and a run that silently ignored those would look valid. */
export function unknownOptionWarnings(call: keyof typeof OPTIONS, options: object): string[] {
  const unknown = Object.keys(options).filter((name) => !OPTIONS[call].has(name));
  return unknown.map((name) => `${call} has no option "${name}", so it was ignored.`);
}
