// The expected values come from reference.py, in float64.
import type { TrainOptions } from "fgsm-wasm/training";
import { describe, expect, test } from "vitest";
import reference from "./fixtures/pytorch.json" with { type: "json" };
import {
  bytesOf,
  fixture,
  GRADIENT_STEP,
  largestDifference,
  newTrainer,
  parametersOf,
  referenceExamples,
} from "./support.ts";

const floatsOf = (base64: string) => new Float32Array(bytesOf(base64).buffer);

/** Trains a fixture on one full batch. The parameters come in the order of their first values, whatever their layout. */
async function train(name: string, options: TrainOptions) {
  const trainer = await newTrainer(fixture(name), { normalize: "none" });
  const first = await parametersOf(trainer);
  const losses: number[] = [];
  await trainer.train(referenceExamples(trainer.labels.length), {
    ...options,
    onStep: ({ loss }) => losses.push(loss),
  });
  const last = await parametersOf(trainer);
  const pairs = first.map((before, index) => ({ before, after: last[index] as number }));
  return { losses, pairs: pairs.sort((a, b) => a.before - b.before) };
}

describe("weight gradients match PyTorch's", () => {
  test.for(Object.entries(reference.gradients))("on the %s network", async ([name, expected]) => {
    const { losses, pairs } = await train(name, GRADIENT_STEP);
    const gradient = pairs.map(({ before, after }) => before - after);
    expect(losses[0]).toBeCloseTo(expected.loss, 5);
    expect(largestDifference(gradient, floatsOf(expected.gradient))).toBeLessThan(2e-7);
  });
});

describe("ten steps match PyTorch's", () => {
  test.for(Object.entries(reference.runs))("with %s", async ([, expected]) => {
    const { losses, pairs } = await train("plain", {
      steps: 10,
      schedule: "constant",
      ...(expected.options as TrainOptions),
    });
    expect(largestDifference(losses, expected.losses)).toBeLessThan(1e-5);
    expect(
      largestDifference(
        pairs.map(({ after }) => after),
        floatsOf(expected.parameters),
      ),
    ).toBeLessThan(1e-5);
  });
});
