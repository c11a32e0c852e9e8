import { importChunk } from "../runtime/chunk.ts";
import { formatOf, undecodable } from "./format.ts";
import type { Image } from "./image.ts";

const png = () => importChunk("the PNG codec", () => import("./png.ts"));
const jpeg = () => importChunk("the JPEG decoder", () => import("./jpeg.ts"));

/** Decodes a PNG or JPEG file with a library. */
export async function decodeFile(bytes: Uint8Array): Promise<Image> {
  const { decode } = await (formatOf(bytes) === "PNG" ? png() : jpeg());
  try {
    return await decode(bytes);
  } catch (cause) {
    throw undecodable(bytes, true, cause);
  }
}

/** `image` is checked and 8-bit. */
export const encodePng = async (image: Image): Promise<Uint8Array<ArrayBuffer>> => (await png()).encode(image);
