// Faults that users have met in other attack libraries.
import { type AttackOptions, encodePng, loadModel, type Method, type Normalize } from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { PNG } from "pngjs";
import { describe, expect, test } from "vitest";
import { asFloats, changes, largest, samplePhoto } from "./support/images.ts";
import {
  apply,
  dense,
  forThisFile,
  GRADIENT_METHODS,
  LINEAR,
  load,
  METHODS,
  MINIMAL,
  modelFile,
  NETWORK,
  picture,
  VALUES,
} from "./support/models.ts";

const variant = (...layers: typeof NETWORK) => forThisFile(load(modelFile(5, ...NETWORK, ...layers)));
const plain = await variant();
const saturated = await variant(apply("Mul", 1000));
const lowered = await variant(apply("Sub", 100));
const softmax = await variant(apply("Softmax"));
const logSoftmax = await variant(apply("LogSoftmax"));
const constant = await variant(apply("Mul", 0));
const faint = await variant(apply("Mul", 1e-30));
const overflowing = await variant(apply("Mul", 1000), apply("Exp"));
const binary = await forThisFile(load(modelFile(1, ...LINEAR)));
const sigmoid = await forThisFile(load(modelFile(1, ...LINEAR, apply("Sigmoid"))));
const mobileNet = await forThisFile(loadModel(imagenet));

const bytes = picture();
const floats = asFloats(bytes);
const isMinimal = (method: Method) => (MINIMAL as readonly Method[]).includes(method);
const optionsOf = (method: Method): AttackOptions => ({ method, epsilon: isMinimal(method) ? undefined : 0.2 });

describe.each(METHODS)("%s", (method) => {
  const options = optionsOf(method);

  test("gives the verdict of its PNG file, read by another decoder", async () => {
    const { image, after, success } = await plain.attack(bytes, options);
    const reopened = await plain.classify(PNG.sync.read(Buffer.from(await encodePng(image))));
    expect(reopened).toEqual(after);
    if (method !== "noise") expect(success).toBe(true);
  });

  test.each<Normalize>(["none", "imagenet", "signed", "bytes"])(
    "changes nothing at epsilon 0 under %s",
    async (normalize) => {
      const model = await load(modelFile(5, ...NETWORK), { normalize });
      for (const image of [bytes, floats]) {
        const result = await model.attack(image, { method, epsilon: 0, steps: 3 });
        expect(result).toMatchObject({
          image,
          success: false,
          after: result.before,
          distance: { linf: 0, l2: 0, l0: 0 },
        });
      }
      model.dispose();
    },
  );

  test("says that an epsilon under one level cannot change 8 bits", async () => {
    const { image, success, warnings } = await plain.attack(bytes, { method, epsilon: 0.003, steps: 1 });
    expect({ image, success }).toEqual({ image: bytes, success: false });
    expect(warnings).toEqual([expect.stringMatching(/nothing can change/)]);
  });

  test("gives the same attack behind a final Softmax, LogSoftmax or Sigmoid", async () => {
    const expected = await plain.attack(floats, options);
    expect(await softmax.attack(floats, options)).toEqual(expected);
    expect(await logSoftmax.attack(floats, options)).toEqual(expected);
    expect(await sigmoid.attack(floats, options)).toEqual(await binary.attack(floats, options));
  });

  test("is not changed by subtracting 100 from every logit", async () => {
    const [shifted, expected] = await Promise.all([lowered.attack(floats, options), plain.attack(floats, options)]);
    expect(shifted.after.index).toBe(expected.after.index);
    // The shift costs the logits four of their seven digits, which a search along the boundary amplifies.
    if (method === "cw") expect(shifted.distance.l2 / expected.distance.l2).toBeCloseTo(1, 2);
    else expect(largest(changes({ image: shifted.image, original: expected.image }))).toBeLessThan(1e-4);
  });

  test.each(["linf", "l2"] as const)("stays finite under %s when the gradient is zero or 1e-30", async (norm) => {
    for (const model of [constant, faint]) {
      for (const image of [bytes, floats]) {
        const result = await model.attack(image, { ...options, norm, steps: 20 });
        expect([...result.image.data, result.loss, ...Object.values(result.distance)].every(Number.isFinite)).toBe(
          true,
        );
        if (model === constant) expect(result.success).toBe(false);
      }
    }
  });

  test("refuses NaN pixels and infinite logits", async () => {
    const data = Float32Array.from(floats.data).fill(Number.NaN, VALUES - 1);
    await expect(plain.attack({ ...floats, data }, options)).rejects.toMatchObject({ code: "not-finite" });
    await expect(overflowing.attack(floats, options)).rejects.toMatchObject({ code: "not-finite" });
  });
});

test.each(GRADIENT_METHODS)("%s still fools when the logits are scaled by 1000 or 1e-30", async (method) => {
  expect((await saturated.classify(floats)).probability).toBe(1);
  expect((await saturated.attack(floats, optionsOf(method))).success).toBe(true);
  expect((await faint.attack(floats, optionsOf(method))).success).toBe(true);
});

test("a zero gradient leaves the picture alone, and is reported", async () => {
  const { image, warnings } = await constant.attack(floats, { epsilon: 0.1 });
  expect(image).toEqual(floats);
  expect(warnings).toEqual([expect.stringMatching(/gradient is zero/)]);
  expect(await constant.sweep(floats, { epsilons: [0.1] })).toMatchObject({ smallestEpsilon: null, warnings });
});

test("a gradient that overflows is an error, and the model still classifies", async () => {
  const steep = await load(modelFile(5, apply("Sqrt"), ...NETWORK));
  const black = picture(0, 0, 0);
  await expect(steep.attack(black, { epsilon: 0.1 })).rejects.toMatchObject({ code: "not-finite" });
  expect((await steep.attack(black, { method: "square", epsilon: 0.5 })).success).toBe(true);
  steep.dispose();
});

test("NaN weights are an error, never a success", async () => {
  const attack = load(modelFile(5, ...NETWORK, apply("Mul", Number.NaN))).then((model) =>
    model.attack(bytes, { epsilon: 0.1 }),
  );
  await expect(attack).rejects.toThrow(/NaN/);
});

test("k / 255 means k levels for every k, also as a float32", async () => {
  const ends = { ...bytes, data: Uint8ClampedArray.from(bytes.data, (_, i) => 255 * (i % 2)) };
  for (let levels = 0; levels <= 255; levels++) {
    for (const epsilon of [levels / 255, Math.fround(levels / 255), Math.min((levels + 0.99) / 255, 1)]) {
      const result = await plain.attack(ends, { epsilon });
      expect(new Set(changes(result).map(Math.abs))).toEqual(new Set([0, levels]));
      expect(result.distance.linf).toBe(levels / 255);
    }
  }
});

test("a saved attack on a photo opens with the same pixels and verdict", async () => {
  const { image, after, success } = await mobileNet.attack(await samplePhoto(), { epsilon: 4 / 255 });
  const reopened = await mobileNet.attack(await encodePng(image), { epsilon: 0 });
  expect(success).toBe(true);
  expect(Buffer.from(reopened.original.data).equals(Buffer.from(image.data))).toBe(true);
  expect(reopened.before).toEqual(after);
});

test("a held result outlives the growth of wasm memory", async () => {
  const result = await plain.attack(floats, { epsilon: 0.1, details: true });
  const copy = structuredClone(result);
  const large = { data: new Uint8Array(3 * 2000 * 1500), width: 2000, height: 1500 };
  await plain.attack(large, { epsilon: 0.1, resolution: "source" });
  expect(result).toEqual(copy);
});

test("the smallest epsilon is found although a larger one fails", async () => {
  // With m the mean pixel, the logit is 0.05 − |m − 0.1|: from black, only 0.05 < ε < 0.15 fools.
  const mean = dense(new Float32Array(VALUES).fill(1 / VALUES), 1);
  const ridge = await load(modelFile(1, mean, apply("Sub", 0.1), apply("Abs"), apply("Neg"), apply("Add", 0.05)));
  const { points, smallestEpsilon } = await ridge.sweep(picture(0, 0, 0), { epsilons: [0.5] });
  expect(points[0]!.success).toBe(false);
  expect(smallestEpsilon).toBe(13 / 255);
  ridge.dispose();
});
