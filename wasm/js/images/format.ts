import { imageDimensionsFromData } from "image-dimensions";
import { FgsmError, messageOf } from "../errors.ts";
import { checkExtents } from "./image.ts";

const SIGNATURES = {
  PNG: /^\x89PNG/,
  JPEG: /^\xff\xd8\xff/,
  GIF: /^GIF8/,
  WebP: /^RIFF.{4}WEBP/s,
  AVIF: /^.{4}ftyp.*avi[fs]/s,
  HEIC: /^.{4}ftyp(hei[cxms]|hev[cxms]|m[is]f1)/s,
  BMP: /^BM.{12}[^\0]\0{3}/s,
  TIFF: /^(II\*\0|MM\0\*)/,
  SVG: /^(\xef\xbb\xbf)?\s*<(\?xml|svg)/,
};

export type Format = keyof typeof SIGNATURES;

const headOf = (bytes: Uint8Array) => String.fromCharCode(...bytes.subarray(0, 40));

export function formatOf(bytes: Uint8Array): Format | undefined {
  const head = headOf(bytes);
  return (Object.keys(SIGNATURES) as Format[]).find((format) => SIGNATURES[format].test(head));
}

/** Refuses a file that states too many pixels, before a decoder allocates them. */
export function checkStatedSize(bytes: Uint8Array): void {
  const size = imageDimensionsFromData(bytes.subarray(0, 2 ** 22));
  if (size) checkExtents(size.width, size.height);
}

/** Why a file could not be decoded. `known` tells whether this platform has a decoder for its format. */
export function undecodable(bytes: Uint8Array, known: boolean, cause?: unknown): FgsmError {
  if (cause instanceof FgsmError) return cause;
  const format = formatOf(bytes);
  if (format && !known) {
    const message = `image: ${format} cannot be decoded on this platform. Convert it to JPEG or PNG.`;
    return new FgsmError("unsupported-image", message, { cause });
  }
  const head = headOf(bytes);
  let problem =
    "the file is in no known image format. Use a JPEG or PNG file, or raw pixels as { data, width, height }.";
  if (format) problem = `the ${format} file is cut short or damaged (${messageOf(cause)}). Save or download it again.`;
  else if (head === "") problem = "the file is empty. Save or download it again.";
  else if (head.startsWith("version https://git-lfs")) problem = "the file is a Git LFS pointer. Run `git lfs pull`.";
  else if (/^\W*<(!doctype|html|head|body)/i.test(head))
    problem = "the file is an HTML page. Check the image's address.";
  return new FgsmError("invalid-image", `image: ${problem}`, { cause });
}
