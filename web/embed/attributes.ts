// Reads the element's attributes into the library's options. The library checks them and words the errors.
import type { AttackOptions, LoadOptions, Method, Model, Norm, Normalize } from "fgsm-wasm";
import { FgsmError } from "fgsm-wasm/worker";
import { epsilonRange, METHODS, type MethodEntry, MODELS, mostAlike } from "../parts/catalogue.ts";
import { isBundled } from "../parts/models.ts";

export const MODEL_ATTRIBUTES = ["model", "normalize", "labels", "input-size"];
export const ATTACK_ATTRIBUTES = ["epsilon", "method", "norm", "steps", "target"];

/** An attribute's text. An empty one counts as absent. */
const text = (element: Element, name: string) => element.getAttribute(name)?.trim() || undefined;

const invalid = (name: string, expected: string, value: string) =>
  new FgsmError("invalid-option", `${name}: expected ${expected}, got ${JSON.stringify(value)}`);

/** A decimal number, or a fraction such as "4/255". */
function number(element: Element, name: string): number | undefined {
  const value = text(element, name);
  if (value === undefined) return undefined;
  const parsed = value
    .split("/")
    .map(Number)
    .reduce((above, below) => above / below);
  if (!Number.isFinite(parsed)) throw invalid(name, "a number", value);
  return parsed;
}

function json<Value>(name: string, value: string): Value {
  try {
    return JSON.parse(value);
  } catch {
    throw invalid(name, "well-formed JSON", value);
  }
}

/** The worker has no page to resolve a relative address against. */
const address = (element: Element, value: string) => new URL(value, element.baseURI);

export function pictureOf(element: Element): URL | undefined {
  const src = text(element, "src");
  return src === undefined ? undefined : address(element, src);
}

export function modelOf(element: Element): [source: string, options: LoadOptions] {
  const [model = "imagenet", normalize, labels] = MODEL_ATTRIBUTES.map((name) => text(element, name));
  if (!isBundled(model) && !/[./:]/.test(model)) {
    throw invalid("model", "imagenet, mnist, mnist-robust, cifar10 or the address of an ONNX file", model);
  }
  return [
    isBundled(model) ? model : address(element, model).href,
    {
      normalize: normalize?.startsWith("{") ? json("normalize", normalize) : (normalize as Normalize | undefined),
      labels: labels?.startsWith("[") ? json<string[]>("labels", labels) : labels && address(element, labels),
      inputSize: number(element, "input-size"),
    },
  ];
}

/** The attack that the attributes ask for, and where the slider ends. A minimal attack needs no epsilon. */
export function attackOf(element: Element, { input, labels }: Model): { options: AttackOptions; maxEpsilon: number } {
  const method = (text(element, "method") ?? "fgsm") as Method;
  const entry: MethodEntry | undefined = METHODS[method];
  const norm = (text(element, "norm") as Norm | undefined) ?? entry?.norms?.[0] ?? "linf";
  const range = epsilonRange(MODELS[mostAlike(input)], norm, input);
  const epsilon = number(element, "epsilon") ?? (entry?.minimal ? undefined : range.initial);
  const name = text(element, "target");
  const target = name !== undefined && /^\d+$/.test(name) && !labels.includes(name) ? Number(name) : name;
  return {
    options: { method, norm, epsilon, target, steps: number(element, "steps") },
    maxEpsilon: Math.max(range.max, epsilon ?? 0),
  };
}
