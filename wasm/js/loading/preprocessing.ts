import { checkObject, oneOf } from "../checks.ts";
import { FgsmError, invalidOption } from "../errors.ts";
import { checkExtents } from "../images/image.ts";
import type { LoadOptions, Normalize, ResizeOptions } from "../types.ts";

const PRESETS = {
  none: { mean: [0], std: [1] },
  imagenet: { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] },
  signed: { mean: [0.5], std: [0.5] },
  bytes: { mean: [0], std: [1 / 255] },
};

const CHOICES =
  '"none" (pixels in [0, 1]), "imagenet" (ImageNet\'s mean and standard deviation), "signed" ([-1, 1]), ' +
  '"bytes" ([0, 255]) or { mean, std }';

function perChannel(value: unknown, name: string, expected: string, valid: (value: number) => boolean): number[] {
  const values: number[] = typeof value === "object" && value ? Array.from(value as number[]) : [value as number];
  const isValid = (each: number) => typeof each === "number" && Number.isFinite(Math.fround(each)) && valid(each);
  if ((values.length === 1 || values.length === 3) && values.every(isValid)) return values;
  throw invalidOption(`normalize.${name}`, `${expected}, or one for each of 3 channels`, value);
}

export function resolveNormalize(normalize: Normalize | undefined): { mean: number[]; std: number[] } {
  if (normalize === undefined) {
    const problem = "The file does not say how its pixels were scaled in training";
    throw new FgsmError("normalize-required", `${problem}. Set \`normalize\` to ${CHOICES}.`);
  }
  if (typeof normalize === "string" && Object.hasOwn(PRESETS, normalize)) return PRESETS[normalize];
  if (typeof normalize !== "object" || normalize === null) throw invalidOption("normalize", CHOICES, normalize);
  return {
    mean: perChannel(normalize.mean, "mean", "a number", () => true),
    std: perChannel(normalize.std, "std", "a number above 0", (std) => Math.fround(std) > 0),
  };
}

/** Each field comes from the option, or else from the model's metadata. */
export function resolveResize(option: ResizeOptions = {}, stored?: ResizeOptions): Required<ResizeOptions> {
  checkObject("resize", option, '{ crop: 0.875, filter: "bicubic" }');
  const { crop = stored?.crop ?? 1, filter = stored?.filter ?? "bilinear" } = option;
  if (crop !== "none" && !(typeof crop === "number" && crop >= 0.01 && crop <= 1)) {
    throw invalidOption("resize.crop", 'a fraction from 0.01 to 1, such as 224 / 256, or "none"', crop);
  }
  oneOf("resize.filter", filter, ["bilinear", "bicubic"]);
  return { crop, filter };
}

/** Zeros leave the size to the file. */
export function resolveInputSize(size: LoadOptions["inputSize"]): { width: number; height: number } {
  if (size === undefined) return { width: 0, height: 0 };
  const named = size as { width: number; height: number } | null;
  const sides: unknown[] =
    typeof size === "number" ? [size, size] : Array.isArray(size) ? size : [named?.height, named?.width];
  if (sides.length !== 2 || !sides.every((side) => Number.isInteger(side) && (side as number) > 0)) {
    throw invalidOption("inputSize", "whole pixels: a side, [height, width] or { width, height }", size);
  }
  const [height, width] = sides as [number, number];
  checkExtents(width, height);
  return { width, height };
}
