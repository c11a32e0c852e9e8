import { FgsmError, messageOf } from "../errors.ts";
import type { Image } from "./image.ts";

/** A bitmap's RGBA pixels. It closes the bitmap. */
export function readBitmap(bitmap: ImageBitmap): Image {
  const { width, height } = bitmap;
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("the browser cannot make so large a canvas");
    context.drawImage(bitmap, 0, 0);
    return { data: context.getImageData(0, 0, width, height).data, width, height };
  } catch (cause) {
    throw unreadable(cause);
  } finally {
    bitmap.close();
  }
}

export function unreadable(cause: unknown): FgsmError {
  const remedy = 'A picture from another origin needs CORS headers and crossOrigin="anonymous"';
  return new FgsmError("invalid-image", `image: its pixels cannot be read (${messageOf(cause)}). ${remedy}.`, {
    cause,
  });
}
