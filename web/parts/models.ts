import { type LoadOptions, loadModel, type Model, type ModelSource } from "fgsm-wasm/worker";

const BUNDLED = {
  imagenet: () => import("fgsm-wasm/models/imagenet"),
  mnist: () => import("fgsm-wasm/models/mnist"),
  "mnist-robust": () => import("fgsm-wasm/models/mnist-robust"),
  cifar10: () => import("fgsm-wasm/models/cifar10"),
};

export type BundledName = keyof typeof BUNDLED;

export const isBundled = (name: string): name is BundledName => Object.hasOwn(BUNDLED, name);

/** A share in a model. The model is freed when its last lease is released. */
export interface Lease {
  model: Promise<Model>;
  release(): void;
}

/** One core is left to the page, unless there are only two. The library uses one unless the page is isolated. */
const threads = () => Math.min(4, Math.max(2, navigator.hardwareConcurrency - 1));

/** Loads a model in the worker, with as many threads as suit the device. */
export const openModel = (source: ModelSource, options: LoadOptions = {}): Promise<Model> =>
  loadModel(source, { threads: threads(), ...options });

const shared = new Map<string, { model: Promise<Model>; users: number }>();

/** Shares one loaded model among all who ask for the same bundled name, or the same URL and options. */
export function acquireModel(
  source: string,
  options: Pick<LoadOptions, "normalize" | "labels" | "inputSize"> = {},
): Lease {
  const key = JSON.stringify([source, options]);
  const load = async () => openModel(isBundled(source) ? (await BUNDLED[source]()).default : source, options);
  const entry = shared.get(key) ?? { model: load(), users: 0 };
  const forget = () => shared.get(key) === entry && shared.delete(key);
  shared.set(key, entry);
  entry.users++;
  // Whoever asks next tries a failed load again.
  entry.model.catch(forget);

  let held = true;
  return {
    model: entry.model,
    release() {
      if (!held) return;
      held = false;
      if (--entry.users > 0) return;
      forget();
      entry.model.then((model) => model.dispose(), forget);
    },
  };
}
