import { describe, FgsmError, messageOf } from "../errors.ts";
import { isFile, readFile } from "../files/read.ts";
import { checkStatedSize, type Format, formatOf, undecodable } from "./format.ts";
import { checkExtents, copyImage, type Image, type ImageSource, isImage, sizeOf } from "./image.ts";

/** The steps that keep a thread busy. */
export interface Decoders {
  decodeFile(bytes: Uint8Array): Promise<Image>;
  readBitmap(bitmap: ImageBitmap): Image | Promise<Image>;
}

const MAX_BYTES = 2 ** 30;
const IN_EVERY_BROWSER: (Format | undefined)[] = ["JPEG", "GIF", "WebP", "AVIF", "BMP"];

// Models are trained on the numbers in the file, without its colour profile, and Node's decoders give those too.
const AS_STORED: ImageBitmapOptions = { colorSpaceConversion: "none" };

const inBrowser = () => typeof createImageBitmap === "function";

/** The current frame of a video, or the picture in an element, a canvas or a bitmap. */
async function capture(source: CanvasImageSource): Promise<ImageBitmap> {
  try {
    if ("complete" in source && !source.complete) await source.decode();
    return await createImageBitmap(source, AS_STORED);
  } catch (cause) {
    if (cause instanceof TypeError || !inBrowser()) {
      const expected =
        "{ data, width, height }, an image file (bytes, Blob or URL) or, in a browser, a drawable source";
      throw new FgsmError("invalid-image", `image: expected ${expected}, got ${describe(source)}`, { cause });
    }
    const message = `image: the source holds no picture (${messageOf(cause)}). Wait until it has loaded, and keep it open.`;
    throw new FgsmError("invalid-image", message, { cause });
  }
}

export async function decodeWith(decoders: Decoders, source: ImageSource): Promise<Image> {
  if (isImage(source)) {
    sizeOf(source);
    return copyImage(source);
  }
  let bitmap: ImageBitmap;
  if (isFile(source)) {
    const bytes = await readFile(source, { name: "image", limit: MAX_BYTES });
    const format = formatOf(bytes);
    checkStatedSize(bytes);
    // A canvas premultiplies alpha, and some browsers add noise to what is read from it, so PNG never meets one.
    if (format === "PNG" || (format === "JPEG" && !inBrowser())) return decoders.decodeFile(bytes);
    if (!inBrowser()) throw undecodable(bytes, false);
    bitmap = await createImageBitmap(new Blob([bytes]), AS_STORED).catch((cause) => {
      throw undecodable(bytes, IN_EVERY_BROWSER.includes(format), cause);
    });
  } else {
    bitmap = await capture(source);
  }
  checkExtents(bitmap.width, bitmap.height);
  return decoders.readBitmap(bitmap);
}
