// The script of the worker that reads what the browser has decoded. It is apart from the codecs, which are large.
import { readBitmap } from "../images/bitmap.ts";
import { moving } from "./channel.ts";
import { serve } from "./serve.ts";

const functions = {
  readBitmap(bitmap: ImageBitmap) {
    const image = readBitmap(bitmap);
    return moving(image, [image.data.buffer as ArrayBuffer]);
  },
};

export type BitmapWorker = typeof functions;

serve(functions);
