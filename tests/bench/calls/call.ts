import type * as Library from "fgsm-wasm";
import type { BundledModel, Image, Model } from "fgsm-wasm";

/** The built package, whichever way the host imports it, and the files that it is tried on. */
export interface Host {
  library: typeof Library;
  bundled(name: string): Promise<BundledModel>;
  /** By its path from the repository's root. */
  read(path: string): Promise<Uint8Array>;
}

/** A bundled model with an image that it classifies correctly. */
export interface Subject {
  source: BundledModel;
  model: Model;
  image: Image;
}

/** One call on one input. An attack's gives the steps that it took. */
export type Trial = () => Promise<unknown>;

/** The calls of one table, each on a small input and then a large one. */
export type Calls = Record<string, [Trial, Trial]>;

export function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(`Expected that ${what}`);
}
