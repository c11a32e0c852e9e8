import { untilAborted } from "../abort.ts";
import { checkObject } from "../checks.ts";
import type { LoadOptions, Model, ModelSource } from "../types.ts";
import { type ModelFile, readModelFile, type Summary } from "./model-file.ts";

/** Where models run: on this thread or in a worker. */
export interface Host {
  summarise(bytes: Uint8Array): Summary | Promise<Summary>;
  open(file: ModelFile): Model | Promise<Model>;
}

const origins = new WeakMap<Model, { source: ModelSource; options: LoadOptions }>();

/** What a model was loaded from, so that training can read its weights again. */
export const originOf = (model: Model) => origins.get(model);

/** `loadModel`, on the host that `start` gives. The code and the model download side by side. */
export async function loadOn(
  start: (options: LoadOptions) => Promise<Host>,
  source: ModelSource,
  options: LoadOptions,
): Promise<Model> {
  checkObject("options", options, '{ normalize: "imagenet" }');
  const { signal, onProgress: _, ...lasting } = options;
  async function load() {
    const starting = start(options);
    const reading = readModelFile(source, options, async (bytes) => (await starting).summarise(bytes));
    const [host, file] = await Promise.all([starting, reading]);
    const model = await host.open(file);
    origins.set(model, { source, options: lasting });
    return model;
  }
  return untilAborted(signal, load, (model) => model.dispose());
}
