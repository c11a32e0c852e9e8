// The lab's settings, and their form in a link. docs/hosting.md describes that form: links that people have shared
// must keep opening, so a change of meaning needs a new version.
import type { AttackOptions, Model } from "fgsm-wasm";
import * as v from "valibot";
import { DEFENCES, epsilonRange, METHODS, MODELS, namesOf, PANELS } from "../parts/catalogue.ts";

const VERSION = "1";
export const MAX_STEPS = 10_000;
export const MAX_SEED = 2 ** 31 - 1;

const whole = (min: number, max: number) =>
  v.pipe(v.string(), v.digits(), v.transform(Number), v.minValue(min), v.maxValue(max));

/** "0.25" or "64/255". */
const size = v.pipe(
  v.string(),
  v.regex(/^\d+(\.\d+)?(\/255)?$/),
  v.transform((text) => Number.parseFloat(text) / (text.includes("/") ? 255 : 1)),
  v.maxValue(1000),
);

const FIELDS = {
  model: v.picklist(namesOf(MODELS)),
  sample: v.pipe(v.string(), v.regex(/^[\w-]+$/)),
  method: v.picklist(namesOf(METHODS)),
  norm: v.picklist(["linf", "l2"]),
  epsilon: size,
  target: v.union([v.literal("least-likely"), whole(0, 1_000_000)]),
  steps: whole(1, MAX_STEPS),
  seed: whole(0, MAX_SEED),
  defence: v.picklist(namesOf(DEFENCES)),
  strength: size,
  open: v.pipe(
    v.string(),
    v.transform((text) => text.split(",")),
    v.array(v.picklist(namesOf(PANELS))),
  ),
};

type Fields = { [Name in keyof typeof FIELDS]: v.InferOutput<(typeof FIELDS)[Name]> };

/** A setting that is left out takes the default of the model, the method or the defence. */
export type Settings = Partial<Fields> & Pick<Fields, "model" | "method" | "defence" | "open">;

export type Change = (patch: Partial<Settings>) => void;

const DEFAULTS: Settings = { model: "imagenet", method: "fgsm", defence: "jpeg", open: [] };

/** The settings in a query string, and a sentence on any that could not be used. */
export function readLink(query: string): { settings: Settings; notice?: string } {
  const given = new URLSearchParams(query);
  if ((given.get("v") ?? VERSION) !== VERSION) {
    return { settings: DEFAULTS, notice: "This link is for another version of the lab, so it opens on the defaults." };
  }
  const settings = { ...DEFAULTS };
  const refused: string[] = [];
  for (const name of namesOf(FIELDS).filter((field) => given.has(field))) {
    const parsed = v.safeParse(FIELDS[name], given.get(name));
    if (parsed.success) Object.assign(settings, { [name]: parsed.output });
    else refused.push(name);
  }
  if (refused.length === 0) return { settings };
  return { settings, notice: `This link's ${refused.join(", ")} could not be read, so the default is used.` };
}

/** The query string for `settings`, with its "?". */
export function writeLink(settings: Settings): string {
  const { epsilon } = settings;
  const levels = Math.round((epsilon ?? 0) * 255);
  const inLevels = epsilon === levels / 255 && normOf(settings) === "linf";
  const values = { ...settings, epsilon: inLevels ? `${levels}/255` : epsilon };
  // Every value is a number or a word from a list, so none needs escaping.
  const pairs = namesOf(FIELDS).map((name) => `${name}=${values[name] ?? ""}`);
  return `?${[`v=${VERSION}`, ...pairs.filter((pair) => !pair.endsWith("="))].join("&")}`;
}

export function normOf({ method, norm }: Settings) {
  const { norms } = METHODS[method];
  return norm && norms.includes(norm) ? norm : (norms[0] ?? "linf");
}

/** `settings` with `patch`, less whatever the patch has made meaningless. */
export function patched(settings: Settings, patch: Partial<Settings>): Settings {
  const next = { ...settings, ...patch };
  const stale: Partial<Settings> = {};
  if (MODELS[next.model].samples !== MODELS[settings.model].samples) {
    Object.assign(stale, { sample: undefined, target: undefined, epsilon: undefined });
  }
  if (next.method !== settings.method) stale.steps = undefined;
  if (normOf(next) !== normOf(settings)) stale.epsilon = undefined;
  if (next.defence !== settings.defence) stale.strength = undefined;
  return { ...next, ...stale, ...patch };
}

/** The slider's value and its end, which stretches to hold the value of a link. */
export function epsilonOf(settings: Settings, model?: Model) {
  const norm = normOf(settings);
  const { initial, max } = epsilonRange(MODELS[settings.model], norm, model?.input);
  const value = Math.min(settings.epsilon ?? initial, norm === "linf" ? 1 : Number.POSITIVE_INFINITY);
  return { value, max: Math.max(max, value) };
}

export function attackOptions(settings: Settings, model: Model): AttackOptions {
  const { method, target, steps, seed } = settings;
  const { minimal, oneStep, random } = METHODS[method];
  return {
    method,
    norm: normOf(settings),
    epsilon: minimal ? undefined : epsilonOf(settings, model).value,
    target,
    steps: oneStep ? undefined : steps,
    seed: random ? seed : undefined,
  };
}
