import { randomLcg, randomNormal } from "d3-random";
import type { Model } from "fgsm-wasm";
import type { Labelled } from "./data.ts";

export interface Mistakes {
  /** The share of the inputs that were got wrong. */
  error: number;
  /** The mean probability given to the wrong class, over those. */
  confidence: number;
}

const mistakes = (confidences: number[], total: number): Mistakes => ({
  error: confidences.length / total,
  confidence: confidences.reduce((sum, each) => sum + each, 0) / confidences.length,
});

/** How `judge` does on the FGSM examples that `source` gives with the true labels. */
export async function underFgsm(
  source: Model,
  examples: Labelled[],
  epsilon: number,
  judge = source,
): Promise<Mistakes> {
  const confidences: number[] = [];
  for (const { image, label } of examples) {
    const attack = await source.attack(image, { method: "fgsm", epsilon, label });
    const { index, probability } = judge === source ? attack.after : await judge.classify(attack.image);
    if (index !== label) confidences.push(probability);
  }
  return mistakes(confidences, examples.length);
}

export async function cleanError(model: Model, examples: Labelled[]): Promise<number> {
  const [clean] = await model.evaluate(examples, { epsilons: [0] });
  return 1 - (clean?.accuracy as number);
}

export async function pgdError(model: Model, examples: Labelled[], epsilon: number): Promise<number> {
  const [attacked] = await model.evaluate(examples, { method: "pgd", steps: 40, epsilons: [epsilon] });
  return 1 - (attacked?.accuracy as number);
}

/** Gaussian noise, clamped to valid pixels. As in the paper, any class above one half is a mistake. */
export async function onRubbish(model: Model, count: number, mean: number, deviation: number): Promise<Mistakes> {
  const { width, height, channels } = model.input;
  const normal = randomNormal.source(randomLcg(1))(mean, deviation);
  const confidences: number[] = [];
  for (let made = 0; made < count; made++) {
    const data = new Float32Array(width * height * channels).map(() => Math.min(Math.max(normal(), 0), 1));
    const { probability } = await model.classify({ data, width, height });
    if (probability > 0.5) confidences.push(probability);
  }
  return mistakes(confidences, count);
}
