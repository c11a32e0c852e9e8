import { loadModel } from "fgsm-wasm";
import mnist from "fgsm-wasm/models/mnist";
import type { Blueprint } from "fgsm-wasm/training";
import { expect, test } from "vitest";
import { accuracy, digits, GRADIENT_STEP, largestDifference, newTrainer, owned, parametersOf } from "./support.ts";

test.for([
  ["linear", 0.85],
  ["mlp", 0.9],
  ["cnn", 0.95],
] as const)("with the defaults, a %s model gets over %f of held-out digits right", async ([architecture, least]) => {
  const trainer = await newTrainer({ architecture });
  await trainer.train(digits.train);
  expect(await accuracy(owned(await trainer.model()), digits.test)).toBeGreaterThan(least);
});

test("adversarial training withstands FGSM, and training on noise does not", async () => {
  async function survivors(method: "fgsm" | "noise") {
    const trainer = await newTrainer({ architecture: "mlp" });
    await trainer.train(digits.train, { adversarial: { method, epsilon: 0.15 } });
    return accuracy(owned(await trainer.model()), digits.test, 0.15);
  }
  expect(await survivors("fgsm")).toBeGreaterThan(0.5);
  expect(await survivors("noise")).toBeLessThan(0.2);
});

test("fine-tuning a loaded model keeps what it knew and leaves the original alone", async () => {
  const original = owned(await loadModel(mnist));
  const { image } = digits.test[0]!;
  const before = await original.classify(image);
  const trainer = await newTrainer(original);
  await trainer.train(digits.train, { steps: 10 });
  const tuned = owned(await trainer.model());
  expect(await accuracy(tuned, digits.test.slice(0, 300))).toBeGreaterThan(0.97);
  expect((await tuned.classify(image)).logits).not.toEqual(before.logits);
  expect(await original.classify(image)).toEqual(before);
});

test("a heavy batch, which is taken in unequal parts, gives the mean of its examples' gradients", async () => {
  // 11 million multiplications an image, so that five images go as 2 + 2 + 1.
  const blueprint: Blueprint = { architecture: "cnn", filters: [48, 48], hidden: [] };
  const examples = digits.train.slice(0, 5);
  async function stepOn(batch: typeof examples) {
    const trainer = await newTrainer(blueprint);
    await trainer.train(batch, GRADIENT_STEP);
    return parametersOf(trainer);
  }
  const singles = await Promise.all(examples.map((example) => stepOn([example])));
  const mean = singles[0]!.map((_, index) => singles.reduce((sum, single) => sum + single[index]!, 0) / singles.length);
  expect(largestDifference(await stepOn(examples), mean)).toBeLessThan(1e-5);
});

test("an epoch shows every example exactly once", async () => {
  // Each image lights a pixel of its own. At a tiny rate the logits stay near 0, so each showing adds rate / 2 to its weight.
  const input = { width: 10, height: 1, channels: 1 };
  const examples = Array.from({ length: 10 }, (_, pixel) => ({
    image: { ...input, data: new Float32Array(10).fill(1, pixel, pixel + 1) },
    label: 1,
  }));
  const trainer = await newTrainer({ architecture: "logistic", input });
  const options = { ...GRADIENT_STEP, steps: undefined, learningRate: 1e-6, schedule: "constant" } as const;
  const last = await trainer.train(examples, { ...options, epochs: 2, batchSize: 4 });
  expect(last).toMatchObject({ step: 5, steps: 5, epoch: 2 });
  const showings = (await parametersOf(trainer)).slice(0, 10).map((weight) => weight / (1e-6 / 2 / 4));
  expect(largestDifference(showings, Array(10).fill(2))).toBeLessThan(1e-3);
});

test("maxNorm bounds every neuron, and changes none that is inside the bound", async () => {
  async function norms(maxNorm?: number) {
    const trainer = await newTrainer({ architecture: "cnn" });
    await trainer.train(digits.train.slice(0, 32), { steps: 1, maxNorm });
    return (await trainer.weights()).flatMap(({ weights, bias }) => {
      const size = weights.length / bias.length;
      return Array.from(bias, (_, neuron) => Math.hypot(...weights.subarray(neuron * size, (neuron + 1) * size)));
    });
  }
  const free = await norms();
  expect(free.some((norm) => norm < 1.4) && free.some((norm) => norm > 1.4)).toBe(true);
  expect(
    largestDifference(
      await norms(1.4),
      free.map((norm) => Math.min(norm, 1.4)),
    ),
  ).toBeLessThan(1e-5);
});
