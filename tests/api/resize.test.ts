import fc from "fast-check";
import type { Image, ResizeOptions } from "fgsm-wasm";
import { describe, expect, test } from "vitest";
import {
  asFloats,
  expectFailure,
  fixture,
  type ImageRecord,
  imageOf,
  largestDifference,
  loadFixture,
  pattern,
  seenBy,
} from "./fixtures.ts";

interface Case {
  source: [width: number, height: number, channels: number];
  resize: ResizeOptions;
  expected: ImageRecord;
}

const CASES: Case[] = JSON.parse(fixture("resize.json").toString());

describe("what a model sees", () => {
  test.each(CASES)("$source with $resize is what timm and Pillow make of it", async ({ source, resize, ...rest }) => {
    const { data, width, height } = imageOf(rest.expected);
    const name = data.length === width * height ? "mirror-grey" : "mirror-colour";
    const mirror = await loadFixture(name, { inputSize: { width, height }, resize });
    const levels = (await seenBy(mirror, pattern(...source))).map((pixel) => Math.round(pixel * 255));
    // Pillow sums in fixed point, so a value near a half may round the other way.
    expect(largestDifference(levels, data)).toBeLessThanOrEqual(1);
    expect(levels.filter((level, i) => level !== data[i]).length).toBeLessThan(0.02 * data.length);
  });

  test("an image of the model's size is taken as it is, with level k as k / 255", async () => {
    const mirror = await loadFixture("mirror-grey", { inputSize: 16, resize: { crop: 0.5, filter: "bicubic" } });
    const ramp = { data: Uint8Array.from({ length: 256 }, (_, k) => k), width: 16, height: 16 };
    expect(await seenBy(mirror, ramp)).toEqual(asFloats(ramp).data);
    expect(await seenBy(mirror, asFloats(ramp))).toEqual(asFloats(ramp).data);
  });

  test("grey given as RGBA stays the same grey", async () => {
    const mirror = await loadFixture("mirror-grey", { inputSize: 16 });
    const data = Uint8Array.from({ length: 1024 }, (_, i) => (i % 4 === 3 ? 255 : i >> 2));
    const ramp = Float32Array.from({ length: 256 }, (_, k) => k / 255);
    expect(await seenBy(mirror, { data, width: 16, height: 16 })).toEqual(ramp);
    expect(await seenBy(mirror, asFloats({ data, width: 16, height: 16 }))).toEqual(ramp);
  });

  test("transparency lies on white, in floats too", async () => {
    const mirror = await loadFixture("mirror-colour", { inputSize: [1, 2] });
    const data = Float32Array.of(0, 0.5, 0, 0, 0, 0.5, 1, 0.25);
    expect([...(await seenBy(mirror, { data, width: 2, height: 1 }))]).toEqual([1, 1, 1, 0.75, 0.875, 1]);
  });

  test.each([
    [1, 1],
    [65_535, 1],
    [1, 65_535],
    [8000, 6000],
  ])("a plain %i × %i picture keeps its level", async (width, height) => {
    const mirror = await loadFixture("mirror-colour", { inputSize: 8, resize: { crop: 0.875, filter: "bicubic" } });
    const seen = await seenBy(mirror, { data: new Uint8Array(width * height * 3).fill(77), width, height });
    expect(new Set(seen)).toEqual(new Set([Math.fround(77 / 255)]));
  });

  test("floats of any size stay in [0, 1] and close to the 8-bit result", async () => {
    const mirror = await loadFixture("mirror-colour", { inputSize: [5, 7], resize: { crop: 0.8 } });
    const side = fc.integer({ min: 1, max: 40 });
    const agrees = async (width: number, height: number, channels: number) => {
      const image = pattern(width, height, channels);
      const floats = await seenBy(mirror, asFloats(image));
      expect(floats.every((pixel) => pixel >= 0 && pixel <= 1)).toBe(true);
      // Half a level each for the alpha and the two passes.
      expect(largestDifference(floats, await seenBy(mirror, image))).toBeLessThanOrEqual(1.5 / 255);
    };
    await fc.assert(fc.asyncProperty(side, side, fc.constantFrom(1, 3, 4), agrees), { seed: 1 });
  });
});

describe('resolution: "source"', () => {
  const resize = { crop: 0.8, filter: "bicubic" } as const;

  test.each([
    [23, 17],
    [5, 4],
  ])("the gradient of a %i × %i picture agrees with finite differences", async (width, height) => {
    const model = await loadFixture("linear", { resize });
    const data = Float32Array.from(pattern(width, height, 3).data, (level) => (level < 128 ? 0.02 : 0.98));
    const at = (pixels: Float32Array) =>
      model.gradient({ data: pixels, width, height }, { label: 1, resolution: "source" });
    const gradient = await at(data);
    expect([gradient.width, gradient.height]).toEqual([width, height]);
    const step = 0.002;
    let [error, norm, kinks] = [0, 0, 0];
    for (const [i, pixel] of data.entries()) {
      const [up, down] = await Promise.all([at(data.with(i, pixel + step)), at(data.with(i, pixel - step))]);
      // The two one-sided slopes differ where a step crosses the clamp, and neither is the derivative.
      if (Math.abs(up.loss - 2 * gradient.loss + down.loss) / step > 0.002) {
        kinks++;
        continue;
      }
      error += ((up.loss - down.loss) / (2 * step) - gradient.data[i]!) ** 2;
      norm += gradient.data[i]! ** 2;
    }
    expect(kinks).toBeLessThan(data.length / 4);
    expect(Math.sqrt(error / norm)).toBeLessThan(0.01);
  });

  test("the loss of an 8-bit picture is that of classify, bit for bit", async () => {
    const model = await loadFixture("linear", { resize });
    for (const image of [pattern(61, 43, 3), pattern(30, 50, 4), pattern(19, 9, 1)]) {
      expect((await model.gradient(image, { resolution: "source" })).loss).toBe((await model.gradient(image)).loss);
    }
  });
});

describe("bad pixels", () => {
  const pixel = (value: number, side = 1): Image => ({
    data: new Float32Array(side ** 2).fill(value),
    width: side,
    height: side,
  });

  test.each([
    [{ data: new Uint8Array(9), width: 2, height: 2 }, "invalid-image", /4 \(grey\), 12 \(RGB\) or 16 \(RGBA\).*got 9/],
    [{ data: [0, 0, 0], width: 1, height: 1 }, "invalid-image", /expected a Uint8Array/],
    [{ data: new Float64Array(1), width: 1, height: 1 }, "invalid-image", /Float64Array/],
    [{ data: new Uint8Array(0), width: 0, height: 0 }, "invalid-image", /1 or more, got 0 × 0/],
    [{ data: new Uint8Array(4), width: 65_536, height: 65_536 }, "too-large", /over the limit/],
    [pixel(200), "invalid-image", /got 200\. Divide levels by 255/],
    [pixel(-1, 8), "invalid-image", /got -1/],
    [pixel(Number.NaN), "not-finite", /NaN/],
    [pixel(Number.NaN, 8), "not-finite", /NaN/],
  ] as const)("case %# is refused, and the model keeps working", async (image, code, message) => {
    const mirror = await loadFixture("mirror-grey", { inputSize: 8 });
    await expectFailure(mirror.classify(image as Image), code, message);
    await expectFailure(mirror.gradient(image as Image), code, message);
    expect((await mirror.classify(pixel(0.5, 8))).logits[0]).toBe(0.5);
  });

  test("a rounding error below zero is accepted", async () => {
    const mirror = await loadFixture("mirror-grey", { inputSize: 8 });
    expect((await mirror.classify(pixel(-3e-8, 8))).logits[0]).toBeCloseTo(0);
  });
});
