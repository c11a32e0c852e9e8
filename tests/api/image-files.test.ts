import { crc32, inflateSync } from "node:zlib";
import fc from "fast-check";
import { decodeImage, encodePng, type Image, toRgba } from "fgsm-wasm";
import { describe, expect, test } from "vitest";
import {
  asFloats,
  EXPECTED,
  expectFailure,
  fixture,
  fixturePath,
  imageOf,
  largestDifference,
  pattern,
} from "./fixtures.ts";

const named = (suffix: string) => Object.keys(EXPECTED).filter((name) => name.endsWith(suffix));

async function errorIn(name: string): Promise<number> {
  const image = toRgba(await decodeImage(fixture(`images/${name}`)));
  const expected = imageOf(EXPECTED[name]!);
  expect([image.width, image.height]).toEqual([expected.width, expected.height]);
  return largestDifference(image.data, expected.data);
}

describe("decodeImage", () => {
  test.each(named(".png"))("%s gives its own pixels", async (name) => {
    // The PNG specification allows 16 bits to be cut to 8 or rounded.
    expect(await errorIn(name)).toBeLessThanOrEqual(name.includes("-16") ? 1 : 0);
  });

  test.each(named(".jpg"))("%s comes out upright, as in Pillow", async (name) => {
    // JPEG decoders round differently.
    expect(await errorIn(name)).toBeLessThanOrEqual(3);
  });

  test("takes a path, a Blob, an ArrayBuffer and a view into a larger buffer", async () => {
    const bytes = fixture("images/rgb-8.png");
    const padded = new Uint8Array([1, 2, 3, ...bytes, 4]);
    const sources = [
      fixturePath("images/rgb-8.png"),
      new Blob([bytes]),
      new Uint8Array(bytes).buffer,
      new DataView(padded.buffer, 3, bytes.length),
    ];
    for (const source of sources) expect(toRgba(await decodeImage(source))).toEqual(imageOf(EXPECTED["rgb-8.png"]!));
  });

  test.each(["rgb-8.png", "palette-8.png", "orientation-1.jpg"])("refuses %s cut at any length", async (name) => {
    const bytes = fixture(`images/${name}`);
    // The last 12 bytes of a PNG only mark its end.
    for (let length = 0; length < bytes.length - 12; length += 7) {
      await expectFailure(decodeImage(bytes.subarray(0, length)), "invalid-image", /cut short|empty/);
    }
  });

  test.each(["rgb-8.png", "palette-8.png"])("refuses %s with a flipped bit", async (name) => {
    const bytes = fixture(`images/${name}`);
    bytes[bytes.length - 30]! ^= 4;
    await expectFailure(decodeImage(bytes), "invalid-image", /PNG file is cut short or damaged/);
  });

  test.each([
    ["<!DOCTYPE html><title>404</title>", /HTML page/],
    ["version https://git-lfs.github.com/spec/v1\n", /git lfs pull/],
    ["BMW, Audi, Fiat and other cars", /no known image format/],
  ])("says what %j is", (text, message) => expectFailure(decodeImage(Buffer.from(text)), "invalid-image", message));

  test.each(["heic", "webp", "avif", "gif", "bmp"])("names %s as a format that Node cannot decode", (format) =>
    expectFailure(
      decodeImage(fixture(`images/photo.${format}`)),
      "unsupported-image",
      new RegExp(`${format} cannot be decoded.*Convert`, "i"),
    ),
  );

  test("a file with random damage gives an image or a typed error", async () => {
    const names = [...Object.keys(EXPECTED), "photo.heic"];
    const edits = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 0, max: 255 })), { maxLength: 4 });
    async function survives(name: string, changes: [number, number][], cut: number | null) {
      const bytes = fixture(`images/${name}`);
      for (const [place, value] of changes) bytes[place % bytes.length] = value;
      const outcome = await decodeImage(bytes.subarray(0, cut ?? undefined)).then(toRgba, (error) => error);
      if (outcome instanceof Error) expect(outcome.name).toBe("FgsmError");
      else expect(outcome.data.length).toBe(4 * outcome.width * outcome.height);
    }
    const property = fc.asyncProperty(fc.constantFrom(...names), edits, fc.option(fc.nat(400), { freq: 2 }), survives);
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  test("refuses a small file that states 60,000 × 60,000 pixels", async () => {
    const bytes = fixture("images/rgb-8.png");
    for (const offset of [16, 20]) bytes.writeUInt32BE(60_000, offset);
    bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
    await expectFailure(decodeImage(bytes), "too-large", /60000 × 60000 is over the limit/);
  });

  test("refuses what is neither pixels nor a file", async () => {
    for (const source of [undefined, 7, [1, 2]]) {
      await expectFailure(decodeImage(source as never), "invalid-image", /expected \{ data, width, height \}/);
    }
  });
});

describe("encodePng", () => {
  const images = fc
    .tuple(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 9 }), fc.constantFrom(1, 3, 4))
    .chain(([width, height, channels]) => {
      const length = width * height * channels;
      return fc
        .uint8ClampedArray({ minLength: length, maxLength: length })
        .map((data): Image => ({ data, width, height }));
    });

  test("is undone by decodeImage, bit for bit", async () => {
    const roundTrip = async (image: Image) => void expect(await decodeImage(await encodePng(image))).toEqual(image);
    await fc.assert(fc.asyncProperty(images, roundTrip), { seed: 1 });
  });

  test("writes rows that zlib alone can read back", async () => {
    const image = pattern(5, 1, 3);
    const file = Buffer.from(await encodePng(image));
    const start = file.indexOf("IDAT") + 4;
    expect([...inflateSync(file.subarray(start, start + file.readUInt32BE(start - 8)))]).toEqual([0, ...image.data]);
  });

  test("stores every k / 255 as k", async () => {
    const ramp = { data: Uint8ClampedArray.from({ length: 256 }, (_, k) => k), width: 16, height: 16 };
    expect(await decodeImage(await encodePng(asFloats(ramp)))).toEqual(ramp);
  });

  test("refuses floats outside [0, 1]", async () => {
    await expectFailure(encodePng({ data: Float32Array.of(200), width: 1, height: 1 }), "invalid-image", /Divide/);
    await expectFailure(encodePng({ data: Float32Array.of(Number.NaN), width: 1, height: 1 }), "not-finite", /NaN/);
  });
});
