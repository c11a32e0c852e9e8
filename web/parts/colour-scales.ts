// Turns images and signed values into something to look at. Nothing here feeds back into a result.
import type { Image } from "fgsm-wasm";

// ColorBrewer's RdBu: its two ends, and its middle.
const POSITIVE = [178, 24, 43];
const NEGATIVE = [33, 102, 172];
const ZERO = 247;

/**
 * Signed values on the diverging scale: blue below zero, red above. A pixel with several channels shows the one of
 * largest magnitude. `limit` is the magnitude that gets the full colour, by default the largest.
 */
export function signedMap(values: ArrayLike<number>, width: number, height: number, limit?: number): ImageData {
  const channels = values.length / (width * height);
  const strongest = new Float32Array(width * height);
  let largest = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i] as number;
    const pixel = Math.floor(i / channels);
    if (Math.abs(value) > Math.abs(strongest[pixel] as number)) strongest[pixel] = value;
    largest = Math.max(largest, Math.abs(value));
  }
  const shown = new Uint8ClampedArray(4 * strongest.length).fill(255);
  strongest.forEach((value, pixel) => {
    const end = value > 0 ? POSITIVE : NEGATIVE;
    const share = Math.min(1, Math.abs(value) / (limit || largest || 1));
    for (let c = 0; c < 3; c++) shown[4 * pixel + c] = ZERO + share * ((end[c] as number) - ZERO);
  });
  return new ImageData(shown, width, height);
}

const levelScale = (image: Image) => (image.data instanceof Float32Array ? 255 : 1);

/** `image` − `original` around mid-grey, magnified so that a change of `linf` reaches black or white. */
export function perturbationMap(original: Image, image: Image, linf: number) {
  const magnification = linf > 0 ? 0.5 / linf : 1;
  const from = levelScale(original);
  const to = levelScale(image);
  const data = new Uint8ClampedArray(image.data.length);
  for (let i = 0; i < data.length; i++) {
    data[i] = 127.5 + magnification * (to * (image.data[i] as number) - from * (original.data[i] as number));
  }
  return { image: { data, width: image.width, height: image.height }, magnification };
}
