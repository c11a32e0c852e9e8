import { checkObject, integer, oneOf } from "../checks.ts";
import { FgsmError, invalidOption } from "../errors.ts";
import { isFile } from "../files/read.ts";
import { checkExtents, type ImageSize } from "../images/image.ts";
import { labelsFromJson } from "../loading/labels.ts";
import type { ModelFile } from "../loading/model-file.ts";
import { resolveResize } from "../loading/preprocessing.ts";
import { labelsFor } from "../model.ts";
import { checkSeed, refuseUnknown } from "./settings.ts";
import type { Blueprint, TrainerOptions } from "./types.ts";

/** A checked blueprint, which wasm/bindings/training.cpp reads. */
export interface Plan extends Pick<ModelFile, "resize"> {
  input: ImageSize;
  filters: number[];
  hidden: number[];
  outputs: number;
  labels: string[];
  seed: number;
}

const DEFAULT_WIDTHS: Record<Blueprint["architecture"], { filters?: number[]; hidden?: number[] }> = {
  logistic: {},
  linear: {},
  mlp: { hidden: [128] },
  cnn: { filters: [8, 16], hidden: [64] },
};
const MAX_WIDTH = 65_536;
const MAX_LAYERS = 64;

/** Whether the caller meant a blueprint, so that a faulty one gets the right message. */
export const isBlueprint = (source: unknown): source is Blueprint =>
  typeof source === "string"
    ? Object.hasOwn(DEFAULT_WIDTHS, source)
    : typeof source === "object" && source !== null && !isFile(source) && !("load" in source || "classify" in source);

function widths(name: "filters" | "hidden", blueprint: Blueprint): number[] {
  const fallback = DEFAULT_WIDTHS[blueprint.architecture][name];
  const given = blueprint[name];
  if (given === undefined) return fallback ?? [];
  if (!fallback) throw invalidOption(name, `none for the architecture "${blueprint.architecture}"`, given);
  if (!Array.isArray(given) || given.length > MAX_LAYERS) {
    throw invalidOption(name, `a list of up to ${MAX_LAYERS} widths such as [${fallback.join(", ")}]`, given);
  }
  return Array.from(given, (width, index) => integer(`${name}[${index}]`, width ?? null, 1, MAX_WIDTH) as number);
}

function inputOf({ input = { width: 28, height: 28, channels: 1 } }: Blueprint, pools: number): ImageSize {
  checkObject("input", input, "{ width: 28, height: 28, channels: 1 }");
  const width = integer("input.width", input.width ?? null, 1, MAX_WIDTH) as number;
  const height = integer("input.height", input.height ?? null, 1, MAX_WIDTH) as number;
  checkExtents(width, height);
  if (Math.min(width, height) < 2 ** pools) {
    const problem = `filters: ${pools} max-pools would leave nothing of ${width} × ${height} pixels`;
    throw new FgsmError("invalid-option", `${problem}. Give fewer filters or a larger input.`);
  }
  return { width, height, channels: oneOf("input.channels", input.channels ?? null, [1, 3]) as number };
}

export function planOf(blueprint: Blueprint, options: TrainerOptions): Plan {
  checkObject("createTrainer", blueprint, '{ architecture: "cnn" }');
  refuseUnknown(blueprint, ["architecture", "labels", "input", "filters", "hidden", "seed"], "");
  const logistic = oneOf("architecture", blueprint.architecture ?? null, Object.keys(DEFAULT_WIDTHS)) === "logistic";
  for (const name of ["labels", "inputSize", "normalize"] as const) {
    if (options[name] !== undefined) throw invalidOption(name, "this option only with a model to load", options[name]);
  }
  const { labels = logistic ? 2 : 10 } = blueprint;
  const names = typeof labels === "number" ? undefined : labelsFromJson(labels);
  const classes = integer("the number of labels", names?.length ?? labels, 2, logistic ? 2 : MAX_WIDTH) as number;
  const filters = widths("filters", blueprint);
  return {
    input: inputOf(blueprint, filters.length),
    filters,
    hidden: widths("hidden", blueprint),
    outputs: logistic ? 1 : classes,
    labels: labelsFor(classes, names),
    resize: resolveResize(options.resize),
    seed: checkSeed(blueprint.seed),
  };
}
