import { readFile } from "node:fs/promises";
import { decodeImage, type Image } from "fgsm-wasm";
import index from "../../../models/samples/mnist.json" with { type: "json" };
import { cutSheet, type LabelledTile } from "../../../models/samples/sheet.ts";

const sample = async (name: string) =>
  decodeImage(await readFile(new URL(`../../../models/samples/${name}`, import.meta.url)));

let digits: Promise<LabelledTile[]> | undefined;

/** The first 1,000 digits of MNIST's test set. */
export function testDigits(): Promise<LabelledTile[]> {
  digits ??= sample("mnist.png").then((sheet) => cutSheet(sheet, index).test);
  return digits;
}

export const samplePhoto = (): Promise<Image> => sample("photos/mountains.jpg");

export const asFloats = (image: Image): Image => ({ ...image, data: Float32Array.from(image.data, (v) => v / 255) });

/** `image` − `original`, in the images' own unit. */
export function changes({ image, original }: { image: Image; original: Image }): number[] {
  return Array.from(image.data, (value, index) => value - original.data[index]!);
}

export const largest = (values: number[]): number => values.reduce((most, v) => Math.max(most, Math.abs(v)), 0);

export const lengthOf = (values: number[]): number => Math.sqrt(values.reduce((sum, v) => sum + v * v, 0));

export function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1]! + sorted[values.length >> 1]!) / 2;
}
