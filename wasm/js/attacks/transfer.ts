import { describe, FgsmError } from "../errors.ts";
import type { ImageSource } from "../images/image.ts";
import type { Model } from "../types.ts";
import type { AttackOptions, Transfer } from "./types.ts";

/** By name where the judge knows it, and otherwise by position among as many classes. */
function judgesClass(index: number, source: Model, judge: Model): number {
  const name = source.labels[index] as string;
  if (judge.labels[index] === name) return index;
  if (judge.labels.includes(name)) return judge.labels.indexOf(name);
  if (judge.labels.length === source.labels.length) return index;
  const problem = `transfer: the judge has no class called ${describe(name)}`;
  throw new FgsmError("invalid-option", `${problem}. Load both models with the same labels.`);
}

/**
 * Attacks `source` and lets `judge` classify the outcome. Without `label`, the judge is fooled if it leaves its own
 * prediction for the original. A `defence` belongs to `source`.
 */
export async function transfer(
  source: Model,
  judge: Model,
  image: ImageSource,
  options: AttackOptions,
): Promise<Transfer> {
  const attack = await source.attack(image, options);
  const [before, after] = await Promise.all([judge.classify(attack.original), judge.classify(attack.image)]);
  const success =
    attack.target === undefined
      ? after.index !== (options.label === undefined ? before.index : judgesClass(attack.label, source, judge))
      : after.index === judgesClass(attack.target, source, judge);
  return { attack, success, before, after };
}
