import { readFileSync } from "node:fs";
import { decodeImage, type Image, type Model } from "fgsm-wasm";
import { createTrainer, type Example, type Trainer } from "fgsm-wasm/training";
import { onTestFinished } from "vitest";
import index from "../../models/samples/mnist.json" with { type: "json" };
import { cutSheet } from "../../models/samples/sheet.ts";
import reference from "./fixtures/pytorch.json" with { type: "json" };

export const digits = cutSheet(await decodeImage(new URL("../../models/samples/mnist.png", import.meta.url)), index);

export const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}.onnx`, import.meta.url));

export const bytesOf = (base64: string) => new Uint8Array(Buffer.from(base64, "base64"));

/** The images of reference.py, with its labels. */
export const referenceExamples = (classes: number) =>
  reference.images.levels.map((levels, index) => ({
    image: { data: bytesOf(levels), width: reference.images.width, height: reference.images.height },
    label: index % classes,
  }));

/** Disposed of when the test ends. */
export function owned<Owned extends { dispose(): void }>(value: Owned): Owned {
  onTestFinished(() => value.dispose());
  return value;
}

export const newTrainer: typeof createTrainer = async (...values) => owned(await createTrainer(...values));

export const parametersOf = async (trainer: Trainer): Promise<number[]> =>
  (await trainer.weights()).flatMap(({ weights, bias }) => [...weights, ...bias]);

/** One step of plain descent at a rate of 1 subtracts the gradient. */
export const GRADIENT_STEP = { steps: 1, optimizer: "sgd", momentum: 0, learningRate: 1 } as const;

export const largestDifference = (a: ArrayLike<number>, b: ArrayLike<number>): number =>
  a.length === b.length
    ? Array.from(a).reduce((most, value, index) => Math.max(most, Math.abs(value - (b[index] as number))), 0)
    : Number.NaN;

export const asFloats = (image: Image): Image => ({
  ...image,
  data: new Float32Array(image.data).map((level) => level / 255),
});

/** The share of the examples that are right both before and after FGSM. */
export async function accuracy(model: Model, examples: Example[], epsilon = 0): Promise<number> {
  const [result] = await model.evaluate(examples, { epsilons: [epsilon] });
  return result?.accuracy as number;
}
