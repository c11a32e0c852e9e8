import { attackMethods } from "./attacks/index.ts";
import { checkObject } from "./checks.ts";
import { FgsmError } from "./errors.ts";
import { sizeOf } from "./images/image.ts";
import { type Decode, LoadedModel } from "./loaded-model.ts";
import type { Host } from "./loading/load.ts";
import type { ModelFile } from "./loading/model-file.ts";
import type { Runtime } from "./runtime/instance.ts";
import type { Model } from "./types.ts";

/** One name per class. A model with one output has two classes. */
export function labelsFor(outputs: number, labels: string[] | undefined): string[] {
  const classes = Math.max(outputs, 2);
  if (!labels) return Array.from({ length: classes }, (_, index) => String(index));
  if (labels.length === classes) return labels;
  const problem = `labels: the model has ${classes} classes, but ${labels.length} labels were given`;
  const remedy =
    outputs === 1 ? "Its one output needs the names of class 0 and class 1" : "Give one name per output, in order";
  throw new FgsmError("invalid-labels", `${problem}. ${remedy}.`);
}

function publicModel(model: LoadedModel): Model {
  const { runtime, handle } = model;
  return {
    input: model.input,
    labels: model.labels,
    simd: runtime.simd,
    threads: runtime.threads,

    classify: (source) =>
      model.withImage(source, {}, ({ data }) => model.predict(runtime.call(() => handle.logits(data)))),

    async gradient(source, options = {}) {
      checkObject("options", options, "{ label: 3 }");
      const label = options.label === undefined ? -1 : model.classIndex(options.label, "label");
      return model.withImage(source, options, (image) => {
        const { loss, data } = runtime.call(() => handle.gradient(image.data, sizeOf(image), label));
        return { loss, data, width: image.width, height: image.height };
      });
    },

    ...attackMethods(model),

    dispose: () => model.turns.dispose(),
  };
}

export function openModel(runtime: Runtime, file: ModelFile, decode: Decode): Model {
  const handle = runtime.call((wasm) => wasm.openModel(file));
  try {
    return publicModel(new LoadedModel(runtime, handle, labelsFor(handle.outputs(), file.labels), decode));
  } catch (error) {
    handle.delete();
    throw error;
  }
}

/** Runs models on this thread. */
export const localHost = (runtime: Runtime, decode: Decode): Host => ({
  summarise: (bytes) => runtime.call((wasm) => wasm.summarise(bytes)),
  open: (file) => openModel(runtime, file, decode),
});
