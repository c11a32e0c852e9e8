import { describe, FgsmError, invalidOption } from "./errors.ts";

export interface ClassScore {
  index: number;
  label: string;
  /** The softmax of the logits or, for a model with one output, its sigmoid. */
  probability: number;
}

/** The winning class, with the scores behind it. */
export interface Prediction extends ClassScore {
  /** The model's outputs, before any final Softmax, LogSoftmax or Sigmoid. */
  logits: Float32Array;
  /** The five likeliest classes, likeliest first. Of equals, the lower index comes first. */
  top: ClassScore[];
}

const TOP = 5;

/** The indices of the largest scores, in one pass. */
function largest(scores: Float32Array): number[] {
  const best: number[] = [];
  let bar = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index] as number;
    if (score <= bar) continue;
    let place = Math.min(best.length, TOP - 1);
    for (; place > 0 && score > (scores[best[place - 1] as number] as number); place--) {
      best[place] = best[place - 1] as number;
    }
    best[place] = index;
    if (best.length === TOP) bar = scores[best[TOP - 1] as number] as number;
  }
  return best;
}

/** The prediction keeps `logits`, so pass a copy of its own. */
export function predict(logits: Float32Array, labels: readonly string[]): Prediction {
  // sigmoid(z) is the softmax of [0, z].
  const scores = logits.length === 1 ? Float32Array.of(0, logits[0] as number) : logits;
  const best = largest(scores);
  const highest = scores[best[0] as number] as number;
  let total = 0;
  for (let index = 0; index < scores.length; index++) total += Math.exp((scores[index] as number) - highest);
  if (Number.isNaN(total)) {
    throw new FgsmError("not-finite", "The model's output is NaN or infinite. Check its weights and `normalize`.");
  }
  const top = best.map((index) => ({
    index,
    label: labels[index] as string,
    probability: Math.exp((scores[index] as number) - highest) / total,
  }));
  const { index, label, probability } = top[0] as ClassScore;
  return { index, label, probability, logits, top };
}

/** The index of a class that the option `name` gives by index or by label. */
export function classIndex(value: unknown, labels: readonly string[], name: string): number {
  if (typeof value === "string") {
    const index = labels.indexOf(value);
    const other = labels.lastIndexOf(value);
    if (index !== other) {
      const message = `${name}: classes ${index} and ${other} are both called ${describe(value)}. Give the index.`;
      throw new FgsmError("invalid-option", message);
    }
    if (index >= 0) return index;
  } else if (Number.isInteger(value) && (value as number) in labels) {
    return value as number;
  }
  throw invalidOption(name, `one of model.labels or an index from 0 to ${labels.length - 1}`, value);
}
