import { readFile } from "node:fs/promises";
import type { AttackOptions, AttackResult, Model } from "fgsm-wasm";
import { asFloats, median, testDigits } from "../support/images.ts";
import summary from "./attacks.json" with { type: "json" };

export interface Case {
  name: string;
  oracle: string;
  /** What is compared: the values themselves, the success rate, or that and the median of a distance. */
  by: "values" | "success" | "l2" | "l0";
  /** The target "next" is the label plus one. */
  options: AttackOptions;
  /** Per digit, 1 if the oracle fooled the model. */
  fooled: string;
  distances?: string;
}

export const CASES = summary.cases as Case[];
export const KEPT_IMAGES = summary.keptImages;
export const DIGIT_SIZE = 28 * 28;
const DIGITS = summary.digits.split(" ").map(Number);
export const ALL_DIGITS = DIGITS.length;

export async function readFloats(url: URL): Promise<Float32Array> {
  return new Float32Array(new Uint8Array(await readFile(url)).buffer);
}

/** Our results on the first `count` of the oracle's digits. */
export async function runCase(model: Model, { options }: Case, count: number, depth = asFloats) {
  const examples = await testDigits();
  const results: AttackResult[] = [];
  for (const index of DIGITS.slice(0, count)) {
    const { image, label } = examples[index]!;
    const target = options.target === "next" ? (label + 1) % 10 : undefined;
    results.push(await model.attack(depth(image), { ...options, label, target, seed: index }));
  }
  return results;
}

/** Success rates in per cent and, for a minimal attack, median distances, with a failure counted as infinitely far. */
export function scores({ by, fooled, distances }: Case, results: AttackResult[]) {
  const theirs = results.map((_, index) => fooled[index] === "1");
  const rate = (successes: boolean[]) => (100 * successes.filter(Boolean).length) / results.length;
  const rates = { ourRate: rate(results.map(({ success }) => success)), theirRate: rate(theirs) };
  if (by !== "l2" && by !== "l0") return { ...rates, ourMedian: undefined, theirMedian: undefined };
  const sizes = distances!.split(" ").map(Number);
  return {
    ...rates,
    ourMedian: median(results.map(({ success, distance }) => (success ? distance[by] : Infinity))),
    theirMedian: median(theirs.map((success, index) => (success ? sizes[index]! : Infinity))),
  };
}

/** How many values of each result lie further than 1e-5 from the oracle's. */
export function mismatches(results: AttackResult[], expected: Float32Array): number[] {
  return results.map(
    ({ image }, digit) =>
      Array.from(image.data).filter((value, i) => !(Math.abs(value - expected[digit * DIGIT_SIZE + i]!) <= 1e-5))
        .length,
  );
}
