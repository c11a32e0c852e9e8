import { decodeWith } from "../images/decode.ts";
import { type Image, type ImageSource, toByteImage } from "../images/image.ts";
import { importChunk, shared } from "../runtime/chunk.ts";
import type { BitmapWorker } from "./bitmap-worker.ts";
import { moving } from "./channel.ts";
import type { CodecWorker } from "./codec-worker.ts";
import { Thread } from "./thread.ts";

function lazyThread<Remote extends object>(what: string, load: () => Promise<{ default: string }>) {
  const cache = new Map<string, Promise<Thread<Remote>>>();
  const start = async () => new Thread<Remote>((await importChunk(what, load)).default, {}, () => cache.clear());
  return () => shared(cache, what, start);
}

const codecs = /* @__PURE__ */ lazyThread<CodecWorker>("the image codecs", () => import("./codec-worker.ts?script"));
const bitmaps = /* @__PURE__ */ lazyThread<BitmapWorker>("the image reader", () => import("./bitmap-worker.ts?script"));

async function decodeFile(bytes: Uint8Array): Promise<Image> {
  return (await codecs()).ask((worker) => worker.decodeFile(moving(bytes, [bytes.buffer as ArrayBuffer])));
}

async function readBitmap(bitmap: ImageBitmap): Promise<Image> {
  return (await bitmaps()).ask((worker) => worker.readBitmap(moving(bitmap, [bitmap])));
}

/** As `decodeImage` of "fgsm-wasm", off the main thread. */
export function decodeImage(source: ImageSource): Promise<Image> {
  return decodeWith({ decodeFile, readBitmap }, source);
}

/** As `encodePng` of "fgsm-wasm", off the main thread. */
export async function encodePng(image: Image): Promise<Uint8Array<ArrayBuffer>> {
  const copy = toByteImage(image);
  return (await codecs()).ask((worker) => worker.encodePng(moving(copy, [copy.data.buffer as ArrayBuffer])));
}
