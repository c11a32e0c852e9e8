import * as fastPng from "fast-png";
import { importChunk } from "../runtime/chunk.ts";
import { channelsOf, type Image } from "./image.ts";

// Offsets in the header chunk, and its colour types without a palette or grey's alpha.
const DEPTH = 24;
const COLOUR_TYPE = 25;
const PLAIN_TYPES = [0, 2, 6];

const clamped = ({ buffer, byteOffset, length }: Uint8Array) => new Uint8ClampedArray(buffer, byteOffset, length);

/** Palettes, colour keys and other depths need a decoder three times the size of the one for plain files. */
async function decodeToRgba(bytes: Uint8Array): Promise<Image> {
  const { decodePng } = await importChunk("the PNG codec", () => import("@lunapaint/png-codec"));
  const { image, warnings } = await decodePng(bytes, { force32: true });
  const damage = warnings.find(({ message }) => /CRC/.test(message));
  if (damage) throw damage;
  return { data: clamped(image.data), width: image.width, height: image.height };
}

/** 8-bit grey, RGB and RGBA keep their channels. Every other kind becomes RGBA. */
export async function decode(bytes: Uint8Array): Promise<Image> {
  if (bytes[DEPTH] !== 8 || !PLAIN_TYPES.includes(bytes[COLOUR_TYPE] as number)) return decodeToRgba(bytes);
  const { data, width, height, transparency } = fastPng.decode(bytes, { checkCrc: true });
  return transparency ? decodeToRgba(bytes) : { data: clamped(data as Uint8Array), width, height };
}

export function encode(image: Image): Uint8Array<ArrayBuffer> {
  const { data, width, height } = image;
  // The encoder returns a view of a larger buffer.
  return fastPng.encode({ data: data as Uint8Array, width, height, channels: channelsOf(image) }).slice();
}
