// The expected values are PyTorch's, in float64, from models/scripts/fixtures.py.
import { readFileSync } from "node:fs";
import { decodeImage, type Image, loadModel, type Model } from "fgsm-wasm";
import cifar10 from "fgsm-wasm/models/cifar10";
import imagenet from "fgsm-wasm/models/imagenet";
import mnist from "fgsm-wasm/models/mnist";
import mnistRobust from "fgsm-wasm/models/mnist-robust";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import photos from "../../models/samples/photos.json";
import { cutSheet } from "../../models/samples/sheet.ts";

interface Expected {
  label: number;
  logits: number[];
  loss: number;
  /** `gradient`, `fgsm` and `ifgsm` hold every `stride`-th value. The last two are changes, in levels. */
  stride: number;
  gradient: number[];
  levels: number;
  steps: number;
  fgsm: number[];
  ifgsm: number[];
  /** Of the sample sheet's test images: before FGSM, and both before and after. */
  sampleCorrect: [number, number];
}

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url));
const readJson = (path: string) => JSON.parse(read(path).toString());
const expectedOf = (name: string): Expected => readJson(`tests/fixtures/bundled/${name}.json`);

async function sheet(name: string) {
  return cutSheet(await decodeImage(read(`models/samples/${name}.png`)), readJson(`models/samples/${name}.json`));
}

const norm = (values: number[]) => Math.hypot(...values);
const relativeError = (actual: ArrayLike<number>, expected: number[]) =>
  norm(expected.map((value, index) => actual[index]! - value)) / norm(expected);

const firstTile = (name: string) => async () => (await sheet(name)).test[0]!.image;

describe.each([
  { source: imagenet, subject: () => decodeImage(read("tests/fixtures/bundled/espresso.png")), megabytes: 8 },
  { source: mnist, subject: firstTile("mnist"), megabytes: 1 },
  { source: mnistRobust, subject: firstTile("mnist"), megabytes: 1 },
  { source: cifar10, subject: firstTile("cifar10"), megabytes: 1 },
])("$source.name", ({ source, subject, megabytes }) => {
  const expected = expectedOf(source.name);
  const { label, stride, levels, steps } = expected;
  const kept = (values: ArrayLike<number>) => Array.from(values).filter((_, index) => index % stride === 0);
  let model: Model;
  let image: Image;

  beforeAll(async () => {
    [model, image] = [await loadModel(source), await subject()];
  });
  afterAll(() => model.dispose());

  test(`is at most ${megabytes} MB, the size that its card states`, async () => {
    const { length } = await source.load();
    expect(length).toBeLessThanOrEqual(megabytes * 1e6);
    expect(read(`models/${source.name}/README.md`).toString()).toContain(`${length.toLocaleString("en")} bytes`);
  });

  test("gives each class a name of its own", () => {
    expect(new Set(model.labels).size).toBe(expected.logits.length);
  });

  test("gives PyTorch's logits", async () => {
    expect(relativeError((await model.classify(image)).logits, expected.logits)).toBeLessThan(1e-4);
  });

  test("gives PyTorch's loss and gradient", async () => {
    const { loss, data } = await model.gradient(image, { label });
    expect(loss / expected.loss).toBeCloseTo(1, 3);
    expect(relativeError(kept(data), expected.gradient)).toBeLessThan(1e-3);
  });

  // A sign that rounding flips changes every later step, so the iterative attack may differ in more values.
  test.each([
    { method: "fgsm", options: {}, share: 0.999 },
    { method: "ifgsm", options: { steps, keep: "last" }, share: 0.98 },
  ] as const)("$method moves the pixels as PyTorch does", async ({ method, options, share }) => {
    const result = await model.attack(image, { method, epsilon: levels / 255, label, ...options });
    const original = kept(result.original.data);
    const agreeing = kept(result.image.data).filter(
      (level, index) => level - original[index]! === expected[method][index],
    );
    expect(agreeing.length / expected[method].length).toBeGreaterThanOrEqual(share);
  });
});

test.each([
  { source: mnist, samples: "mnist" },
  { source: mnistRobust, samples: "mnist" },
  { source: cifar10, samples: "cifar10" },
])("$source.name scores on the sample sheet as its card says", async ({ source, samples }) => {
  const { levels, sampleCorrect } = expectedOf(source.name);
  const examples = (await sheet(samples)).test;
  const model = await loadModel(source);
  const [clean, attacked] = await model.evaluate(examples, { method: "fgsm", epsilons: [0, levels / 255] });
  model.dispose();

  expect(clean!.correct).toBe(sampleCorrect[0]);
  // A tie in max pooling has no single gradient, which can decide a borderline image.
  expect(Math.abs(attacked!.correct - sampleCorrect[1])).toBeLessThanOrEqual(2);
  const card = read(`models/${source.name}/README.md`).toString();
  expect(card).toContain(`${clean!.correct} of ${examples.length.toLocaleString("en")}`);
});

test("imagenet gives each sample photo its label, and loses it to iterative FGSM at 4/255", async () => {
  const model = await loadModel(imagenet);
  for (const { file, label } of photos) {
    const photo = await decodeImage(read(`models/samples/photos/${file}`));
    const { before, success } = await model.attack(photo, { method: "ifgsm", epsilon: 4 / 255 });
    expect({ file, label: before.label, success }).toEqual({ file, label, success: true });
  }
  model.dispose();
});

test("the MNIST sheet's training tiles carry their own labels", async () => {
  const { train } = await sheet("mnist");
  const model = await loadModel(mnist);
  const [clean] = await model.evaluate(train, { epsilons: [0] });
  model.dispose();
  expect(clean!.total).toBe(5000);
  expect(clean!.accuracy).toBeGreaterThan(0.99);
});
