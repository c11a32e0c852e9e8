import { loadOn } from "../loading/load.ts";
import type { LoadOptions, Model, ModelSource } from "../types.ts";
import { workerHost } from "./host.ts";

export * from "../exports.ts";
export { decodeImage, encodePng } from "./images.ts";

/** As `loadModel` of "fgsm-wasm", but the model runs in a worker, which all models share. */
export function loadModel(source: ModelSource, options: LoadOptions = {}): Promise<Model> {
  return loadOn(workerHost, source, options);
}
