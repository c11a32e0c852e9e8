// What tests/api/scripts/ writes, and small helpers around it.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type ErrorCode, type Image, type LoadOptions, loadModel, type Model } from "fgsm-wasm";
import { expect, onTestFinished } from "vitest";

export const fixturePath = (name: string) => fileURLToPath(new URL(`../fixtures/api/${name}`, import.meta.url));
export const fixture = (name: string) => readFileSync(fixturePath(name));

export interface ImageRecord {
  width: number;
  height: number;
  /** Base64. */
  data: string;
}

export const imageOf = ({ data, width, height }: ImageRecord): Image => ({
  data: new Uint8ClampedArray(Buffer.from(data, "base64")),
  width,
  height,
});

/** The RGBA pixels of each file in images/. */
export const EXPECTED: Record<string, ImageRecord> = JSON.parse(fixture("images.json").toString());

/** An image with sharp edges everywhere. */
export function pattern(width: number, height: number, channels: number): Image {
  const data = new Uint8ClampedArray(width * height * channels);
  for (let i = 0; i < data.length; i++) data[i] = (((i % 251) ** 2 % 251) + (Math.floor(i / 7) % 2) * 128) % 256;
  return { data, width, height };
}

export const asFloats = (image: Image): Image => ({ ...image, data: Float32Array.from(image.data, (v) => v / 255) });

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  expect(a.length).toBe(b.length);
  return Array.from(a).reduce((largest, value, i) => Math.max(largest, Math.abs(value - b[i]!)), 0);
}

/** Disposes of the model when the test ends. */
export async function forThisTest(loading: Promise<Model>): Promise<Model> {
  const model = await loading;
  onTestFinished(() => model.dispose());
  return model;
}

export const loadFixture = (name: string, options: LoadOptions = {}) =>
  forThisTest(loadModel(fixture(`models/${name}.onnx`), { normalize: "none", ...options }));

/** What a mirror model is given for `image`, interleaved. */
export async function seenBy(mirror: Model, image: Image): Promise<Float32Array> {
  const { logits } = await mirror.classify(image);
  const { width, height, channels } = mirror.input;
  return logits.map((_, i) => logits[(i % channels) * width * height + Math.floor(i / channels)]!);
}

export const expectFailure = (call: Promise<unknown>, code: ErrorCode, message: RegExp) =>
  expect(call).rejects.toMatchObject({ name: "FgsmError", code, message: expect.stringMatching(message) });
