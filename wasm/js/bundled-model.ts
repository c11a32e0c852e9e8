import { importChunk, unpack } from "./runtime/chunk.ts";
import type { BundledModel } from "./types.ts";

export const bundledModel = (name: string, chunk: () => Promise<{ onnx: string }>): BundledModel => ({
  name,
  load: async () => unpack((await importChunk(`the ${name} model`, chunk)).onnx),
});
