import { readBitmap } from "./images/bitmap.ts";
import * as codecs from "./images/codecs.ts";
import { decodeWith } from "./images/decode.ts";
import { type Image, type ImageSource, toByteImage } from "./images/image.ts";
import { loadOn } from "./loading/load.ts";
import { localHost } from "./model.ts";
import { startCore } from "./runtime/local.ts";
import type { LoadOptions, Model, ModelSource } from "./types.ts";

export * from "./exports.ts";

/**
 * Loads an ONNX image classifier: a bundled model, or a file's bytes, `Blob`, URL or, in Node, path.
 * A file without fgsm-wasm's metadata needs `options.normalize`. Call `dispose` on the model when done with it.
 */
export function loadModel(source: ModelSource, options: LoadOptions = {}): Promise<Model> {
  return loadOn(async () => localHost(await startCore(options), decodeImage), source, options);
}

/**
 * The upright 8-bit pixels of an image file or, in a browser, of anything that a canvas can draw.
 * Node reads PNG and JPEG. A PNG file gives the same pixels everywhere.
 */
export function decodeImage(source: ImageSource): Promise<Image> {
  return decodeWith({ decodeFile: codecs.decodeFile, readBitmap }, source);
}

/** A PNG file from which `decodeImage` gives the image again, bit for bit. Floats are first rounded to 8 bits. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  return codecs.encodePng(toByteImage(image));
}
