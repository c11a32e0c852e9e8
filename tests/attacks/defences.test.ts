import { readFile } from "node:fs/promises";
import { type Defence, decodeImage, type Image } from "fgsm-wasm";
import { describe, expect, test } from "vitest";
import { loadSmallModel } from "./oracle/small-model.ts";
import { asFloats, changes, largest, lengthOf, testDigits } from "./support/images.ts";
import { forThisFile, LINEAR, load, modelFile, picture, VALUES } from "./support/models.ts";

const greyModel = await forThisFile(loadSmallModel());
const colourModel = await forThisFile(load(modelFile(1, ...LINEAR)));
const digits = (await testDigits()).slice(0, 100);

/** In the order of oracle/defences.py. */
const DEFENCES: Defence[] = [
  ...[10, 50, 75, 95].map((quality) => ({ type: "jpeg", quality }) as const),
  ...[3, 5, 7].map((size) => ({ type: "median", size }) as const),
  ...[0.5, 1, 9].map((sigma) => ({ type: "blur", sigma }) as const),
];

async function tilesOf(name: string, channels: number): Promise<Image[]> {
  const sheet = await decodeImage(await readFile(new URL(`oracle/defences-${name}.png`, import.meta.url)));
  const height = sheet.height / (DEFENCES.length + 1);
  const size = sheet.width * height * channels;
  const tile = (index: number) => sheet.data.slice(index * size, (index + 1) * size);
  return Array.from({ length: DEFENCES.length + 1 }, (_, index) => ({ data: tile(index), width: sheet.width, height }));
}

describe.each([
  { name: "grey", model: greyModel, tiles: await tilesOf("grey", 1) },
  { name: "colour", model: colourModel, tiles: await tilesOf("colour", 3) },
])("in $name", ({ model, tiles: [original, ...filtered] }) => {
  test.each(DEFENCES)("%j agrees with libjpeg or SciPy", async (defence) => {
    const expected = filtered[DEFENCES.indexOf(defence)]!;
    const { image, prediction } = await model.defend(original!, defence, { resolution: "source" });
    const error = changes({ image, original: expected });
    expect(prediction).toEqual(await model.classify(image));
    if (defence.type === "jpeg") {
      // libjpeg's integer DCT rounds a few coefficients the other way, so compare with what JPEG itself loses.
      const ratio = lengthOf(error) / lengthOf(changes({ image: expected, original: original! }));
      expect(ratio).toBeLessThan(defence.quality! > 75 ? 0.2 : 0.05);
    } else {
      expect(largest(error)).toBeLessThanOrEqual(defence.type === "median" ? 0 : 1);
      expect(error.filter(Boolean).length).toBeLessThanOrEqual(2);
    }
  });
});

test.each([1, 3, 8])("a depth of %d bits keeps the nearest of its values", async (bits) => {
  const ramp = { data: Uint8Array.from({ length: 784 }, (_, i) => i), width: 28, height: 28 };
  const top = 2 ** bits - 1;
  const { image } = await greyModel.defend(ramp, { type: "bit-depth", bits });
  expect(Array.from(image.data)).toEqual(
    Array.from(ramp.data, (v) => Math.round((255 * Math.round((v * top) / 255)) / top)),
  );
});

test.each<Defence>([
  { type: "blur", sigma: 0.7 },
  { type: "blur", sigma: 3 },
  { type: "median", size: 3 },
  { type: "median", size: 7 },
])("the gradient through %j is that of finite differences", async (defence) => {
  // Values 1/128 apart, so that a nudge changes no median's choice.
  const image = {
    ...picture(),
    data: Float32Array.from({ length: VALUES }, (_, i) => (((i * 37) % VALUES) + 9) / 128),
  };
  const { gradient } = await colourModel.attack(image, { epsilon: 0, defence, label: 0, details: true });
  const nudge = 1 / 512;
  const logitAt = async (index: number, by: number) => {
    const data = image.data.map((value, i) => (i === index ? value + by : value));
    return (await colourModel.defend({ ...image, data }, defence)).prediction.logits[0]!;
  };
  for (let i = 0; i < VALUES; i++) {
    expect(gradient![i]).toBeCloseTo(((await logitAt(i, nudge)) - (await logitAt(i, -nudge))) / (2 * nudge), 2);
  }
});

test.each<Defence>([{ type: "jpeg" }, { type: "bit-depth" }])(
  "the gradient passes straight through %j",
  async (defence) => {
    const options = { epsilon: 0, label: 7, details: true };
    const image = asFloats(digits[0]!.image);
    const filtered = await greyModel.defend(image, defence);
    const through = await greyModel.attack(image, { ...options, defence });
    expect(through.gradient).toEqual((await greyModel.attack(filtered.image, options)).gradient);
  },
);

test.each<Defence>([
  { type: "jpeg", quality: 20 },
  { type: "bit-depth", bits: 1 },
  { type: "median" },
  { type: "blur" },
])("%j helps against an attack on the bare model, and less against one made through it", async (defence) => {
  const epsilons = [defence.type === "bit-depth" ? 0.25 : 0.08];
  const correct = async (more: object) =>
    (await greyModel.evaluate(digits, { method: "pgd", epsilons, ...more }))[0]!.correct;
  const unaware = await correct({ defence, adaptive: false });
  expect(await correct({})).toBeLessThan(unaware);
  expect(await correct({ defence })).toBeLessThan(unaware);
});
