// The script of the worker that reads and writes image files.
import { decodeFile, encodePng } from "../images/codecs.ts";
import type { Image } from "../images/image.ts";
import { moving } from "./channel.ts";
import { serve } from "./serve.ts";

const functions = {
  async decodeFile(bytes: Uint8Array) {
    const image = await decodeFile(bytes);
    return moving(image, [image.data.buffer as ArrayBuffer]);
  },
  async encodePng(image: Image) {
    const bytes = await encodePng(image);
    return moving(bytes, [bytes.buffer]);
  },
};

export type CodecWorker = typeof functions;

serve(functions);
