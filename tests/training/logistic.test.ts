// For logistic regression, FGSM is exact: it lowers the margin y(w·x + b) by ε‖w‖₁.
import type { AdversarialOptions, Layer } from "fgsm-wasm/training";
import { expect, test } from "vitest";
import { asFloats, digits, GRADIENT_STEP, largestDifference, newTrainer, owned, parametersOf } from "./support.ts";

const EPSILON = 0.25;

/** Threes and sevens, squeezed into [ε, 1 − ε] so that the clamp never acts. */
const examples = digits.train
  .filter(({ label }) => label === 3 || label === 7)
  .slice(0, 200)
  .map(({ image, label }) => ({
    image: { ...image, data: asFloats(image).data.map((pixel) => EPSILON + (1 - 2 * EPSILON) * pixel) },
    label: String(label),
  }));

async function trainedModel() {
  const trainer = await newTrainer({ architecture: "logistic", labels: ["3", "7"] });
  await trainer.train(examples);
  const [{ weights, bias }] = (await trainer.weights()) as [Layer];
  const l1 = weights.reduce((sum, weight) => sum + Math.abs(weight), 0);
  const margins = examples.map(({ image, label }) => {
    const logit = weights.reduce(
      (sum, weight, index) => sum + weight * (image.data[index] as number),
      bias[0] as number,
    );
    return label === "7" ? logit : -logit;
  });
  return { trainer, weights, l1, margins };
}

const softplus = (z: number) => Math.log1p(Math.exp(z));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

test("FGSM moves along the sign of the weights and lowers the margin by ε‖w‖₁", async () => {
  const { trainer, weights, l1, margins } = await trainedModel();
  const model = owned(await trainer.model());
  expect(l1).toBeGreaterThan(1);
  for (const [index, { image, label }] of examples.slice(0, 20).entries()) {
    const y = label === "7" ? 1 : -1;
    const result = await model.attack(image, { method: "fgsm", epsilon: EPSILON, label });
    const expected = weights.map((weight, pixel) => (image.data[pixel] as number) - y * EPSILON * Math.sign(weight));
    expect(largestDifference(result.image.data, expected)).toBeLessThan(1e-6);
    expect(y * (result.after.logits[0] as number)).toBeCloseTo((margins[index] as number) - EPSILON * l1, 4);
  }
});

test.for(["fgsm", "pgd"] as const)("the %s objective is softplus(ε‖w‖₁ − margin), mixed by alpha", async (method) => {
  const { trainer, l1, margins } = await trainedModel();
  const adversarial = { method, epsilon: EPSILON, alpha: 0.25 };
  const progress = await trainer.train(examples, { steps: 1, batchSize: examples.length, adversarial });
  const losses = margins.map((margin) => 0.25 * softplus(-margin) + 0.75 * softplus(EPSILON * l1 - margin));
  expect(progress.loss).toBeCloseTo(mean(losses), 4);
  expect(progress.accuracy).toBe(mean(margins.map((margin) => Number(margin > 0))));
  expect(progress.adversarialAccuracy).toBe(mean(margins.map((margin) => Number(margin > EPSILON * l1))));
});

/** From zero weights, one step on one example of class 1 leaves w = x' / 2, which shows what training saw. */
async function perturbationSeen(adversarial: AdversarialOptions, seed = 0) {
  const trainer = await newTrainer({ architecture: "logistic" });
  const image = { data: new Float32Array(784).fill(0.5), width: 28, height: 28 };
  await trainer.train([{ image, label: 1 }], { ...GRADIENT_STEP, seed, adversarial: { ...adversarial, alpha: 0 } });
  return (await parametersOf(trainer)).slice(0, 784).map((weight) => 2 * weight - 0.5);
}

test("the noise control moves every pixel by ε, with signs that the seed decides", async () => {
  const noise = await perturbationSeen({ method: "noise", epsilon: EPSILON });
  expect(new Set(noise)).toEqual(new Set([EPSILON, -EPSILON]));
  expect(Math.abs(mean(noise))).toBeLessThan(0.15 * EPSILON);
  expect(await perturbationSeen({ method: "noise", epsilon: EPSILON }, 1)).not.toEqual(noise);
});

test("PGD starts uniformly in the ball", async () => {
  const start = (await perturbationSeen({ method: "pgd", epsilon: EPSILON })).map(Math.abs);
  expect(Math.max(...start)).toBeLessThanOrEqual(EPSILON);
  expect(mean(start)).toBeCloseTo(EPSILON / 2, 1);
});
