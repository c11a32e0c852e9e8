import { describe, FgsmError } from "../errors.ts";

/** Levels from 0 to 255, or floats in [0, 1]. */
export type Pixels = Uint8Array | Uint8ClampedArray | Float32Array;

/** Rows from the top, with 1 (grey), 3 (RGB) or 4 (RGBA) channels interleaved. An `ImageData` is one. */
export interface Image {
  data: Pixels;
  width: number;
  height: number;
}

export interface ImageSize {
  width: number;
  height: number;
  channels: number;
}

/** Pixels, an image file (its bytes, `Blob`, URL or, in Node, path), or anything that a canvas can draw. */
export type ImageSource = Image | ArrayBuffer | ArrayBufferView | Blob | URL | string | CanvasImageSource;

/** Whether a call works on the picture at the model's input size or at its own. */
export type Resolution = "model" | "source";

export const MAX_SIDE = 65_535;
/** 16,384 × 16,384, which is also the largest canvas that Chromium makes. */
export const MAX_PIXELS = 2 ** 28;

export const isImage = (source: unknown): source is Image =>
  typeof source === "object" && source !== null && "data" in source;

export const channelsOf = ({ data, width, height }: Image): number => data.length / (width * height);

export const isFloat = ({ data }: Image): boolean => data.BYTES_PER_ELEMENT === 4;

export function checkExtents(width: number, height: number, maxPixels = MAX_PIXELS): void {
  if (!(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) {
    const got = `${describe(width)} × ${describe(height)}`;
    throw new FgsmError("invalid-image", `image: expected a width and height in whole pixels, 1 or more, got ${got}`);
  }
  if (width > MAX_SIDE || height > MAX_SIDE || width * height > maxPixels) {
    const limit = `${maxPixels} pixels and ${MAX_SIDE} a side`;
    throw new FgsmError("too-large", `image: ${width} × ${height} is over the limit of ${limit}. Scale it down first.`);
  }
}

// By name, since an array from a frame or a test runner's sandbox is no instance of this realm's classes.
const PIXEL_ARRAYS = ["Uint8Array", "Uint8ClampedArray", "Float32Array"];

/** The size of an image from a caller, which is checked on the way. */
export function sizeOf(image: Image): ImageSize {
  if (!isImage(image)) {
    throw new FgsmError("invalid-image", `image: expected { data, width, height }, got ${describe(image)}`);
  }
  const { data, width, height } = image;
  if (!PIXEL_ARRAYS.includes(data?.[Symbol.toStringTag])) {
    const expected = "a Uint8Array or Uint8ClampedArray (0 to 255) or a Float32Array (0 to 1)";
    throw new FgsmError("invalid-image", `image.data: expected ${expected}, got ${describe(data)}`);
  }
  checkExtents(width, height);
  const channels = channelsOf(image);
  if (channels !== 1 && channels !== 3 && channels !== 4) {
    const count = width * height;
    const expected = `${count} (grey), ${3 * count} (RGB) or ${4 * count} (RGBA) values for ${width} × ${height}`;
    throw new FgsmError("invalid-image", `image.data: expected ${expected}, got ${data.length}`);
  }
  return { width, height, channels };
}

/** A copy that later changes to `image` do not reach. */
export function copyImage(image: Image): Image {
  const { data, width, height } = image;
  return { data: isFloat(image) ? new Float32Array(data) : new Uint8ClampedArray(data), width, height };
}

/** The image as 8-bit RGBA. `new ImageData(data, width, height)` makes it ready for a canvas. */
export function toRgba(image: Image): Image & { data: Uint8ClampedArray<ArrayBuffer> } {
  const { width, height, channels } = sizeOf(image);
  const from = toLevels(image);
  if (channels === 4) return { data: new Uint8ClampedArray(from), width, height };
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  const step = channels === 3 ? 1 : 0;
  for (let source = 0, target = 0; target < data.length; source += channels, target += 4) {
    data[target] = from[source] as number;
    data[target + 1] = from[source + step] as number;
    data[target + 2] = from[source + 2 * step] as number;
  }
  return { data, width, height };
}

/** An image's 8-bit levels: its own array, or the nearest level to each float. */
function toLevels(image: Image): Uint8Array | Uint8ClampedArray {
  const { data } = image;
  if (!isFloat(image)) return data as Uint8Array;
  const levels = new Uint8ClampedArray(data.length);
  for (let i = 0; i < data.length; i++) {
    const level = 255 * (data[i] as number);
    if (!(level > -0.5 && level < 255.5)) {
      const code = Number.isFinite(level) ? "invalid-image" : "not-finite";
      throw new FgsmError(code, `image.data: expected floats in [0, 1], got ${data[i]}. Divide levels by 255.`);
    }
    levels[i] = level;
  }
  return levels;
}

/** A checked 8-bit copy. */
export function toByteImage(image: Image): Image {
  const { width, height } = sizeOf(image);
  return isFloat(image) ? { data: toLevels(image), width, height } : copyImage(image);
}
