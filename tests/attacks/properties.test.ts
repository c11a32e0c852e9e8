import fc from "fast-check";
import type { AttackOptions, Defence, Image } from "fgsm-wasm";
import { expect, test } from "vitest";
import { asFloats, changes, largest, lengthOf } from "./support/images.ts";
import { forThisFile, HEIGHT, load, METHODS, modelFile, NETWORK, WIDTH } from "./support/models.ts";

const model = await forThisFile(load(modelFile(5, ...NETWORK)));

const unit = fc.oneof(
  fc.integer({ min: 0, max: 1000 }).map((n) => n / 1000),
  fc.float({ min: 0, max: 1, noNaN: true }),
);
const maybe = <Value>(value: fc.Arbitrary<Value>) => fc.option(value, { nil: undefined, freq: 2 });

const images = fc
  .oneof(
    fc.constant([WIDTH, HEIGHT] as const),
    fc.tuple(fc.integer({ min: 1, max: 11 }), fc.integer({ min: 1, max: 11 })),
  )
  .chain(([width, height]) => {
    const count = { minLength: 3 * width * height, maxLength: 3 * width * height };
    return fc.record({
      image: fc
        .oneof(
          fc.uint8ClampedArray(count),
          fc.array(unit, count).map((values) => Float32Array.from(values)),
        )
        .map((data): Image => ({ data, width, height })),
      mask: maybe(fc.array(fc.constantFrom(0, 1), { minLength: width * height, maxLength: width * height })),
    });
  });

const settings = fc.record({
  // Thousandths have no exact float, and keep clear of the allowance that lets 8 / 255 mean 8.
  epsilon: fc.oneof(
    fc.integer({ min: 0, max: 1000 }).map((n) => n / 1000),
    fc.constantFrom(1e-7, 1e-30, 1 / 255, 8 / 255),
  ),
  norm: fc.constantFrom("linf", "l2"),
  steps: fc.integer({ min: 1, max: 8 }),
  stepSize: maybe(unit),
  restarts: fc.integer({ min: 1, max: 2 }),
  loss: fc.constantFrom("ce", "dlr"),
  keep: fc.constantFrom("best", "last"),
  label: maybe(fc.nat(4)),
  target: maybe(fc.nat(4)),
  seed: fc.integer(),
  defence: maybe(
    fc.constantFrom<Defence>({ type: "jpeg" }, { type: "bit-depth" }, { type: "median" }, { type: "blur" }),
  ),
  adaptive: fc.boolean(),
});

test.each(METHODS)("%s stays inside its budget, its mask and [0, 1], and tells the truth", async (method) => {
  const property = fc.asyncProperty(images, settings, async ({ image, mask }, drawn) => {
    const options: AttackOptions = { ...drawn, method, mask, resolution: "source" };
    const result = await model.attack(image, options);
    const top = image.data instanceof Float32Array ? 1 : 255;
    const change = changes(result);

    expect(result.image.data.constructor).toBe(image.data.constructor);
    expect(result.image.data.every((value) => value >= 0 && value <= top)).toBe(true);
    expect(largest(change) / top).toBeLessThanOrEqual(drawn.epsilon);
    expect(result.distance[drawn.norm]).toBeLessThanOrEqual(drawn.epsilon);
    expect(result.distance.linf).toBeCloseTo(largest(change) / top, 6);
    expect(result.distance.l2).toBeCloseTo(lengthOf(change) / top, 6);
    expect(result.distance.l0).toBe(change.filter(Boolean).length);
    if (mask) expect(change.filter((value, i) => value !== 0 && !mask[Math.floor(i / 3)])).toEqual([]);

    const classify = async (picture: Image) =>
      drawn.defence
        ? (await model.defend(picture, drawn.defence, { resolution: "source" })).prediction
        : model.classify(picture);
    const [before, after] = [await classify(image), await classify(result.image)];
    expect(result).toMatchObject({ before, after });
    const { target, label = before.index } = drawn;
    expect(result.success).toBe(target === undefined ? after.index !== label : after.index === target);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an 8-bit FGSM step is the float one at a whole number of levels", async () => {
  const count = { minLength: 3 * WIDTH * HEIGHT, maxLength: 3 * WIDTH * HEIGHT };
  const property = fc.asyncProperty(fc.uint8ClampedArray(count), fc.nat(255), async (data, levels) => {
    const image = { data, width: WIDTH, height: HEIGHT };
    const floats = await model.attack(asFloats(image), { epsilon: levels / 255 });
    const bytes = await model.attack(image, { epsilon: levels / 255 });
    expect(bytes.image.data).toEqual(Uint8ClampedArray.from(floats.image.data, (value) => 255 * value));
  });
  await fc.assert(property, { seed: 1 });
});
