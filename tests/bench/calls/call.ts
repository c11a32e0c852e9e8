import type * as Library from "fgsm-wasm";
import type { BundledModel, Image, Model } from "fgsm-wasm";
import index from "../../../models/samples/mnist.json";
import { cutSheet } from "../../../models/samples/sheet.ts";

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

export async function loadSubjects(host: Host) {
  const decode = async (path: string) => host.library.decodeImage(await host.read(path));
  const subject = async (name: string, image: Image): Promise<Subject> => {
    const source = await host.bundled(name);
    return { source, model: await host.library.loadModel(source), image };
  };
  const digits = cutSheet(await decode("/models/samples/mnist.png"), index).test;
  const mnist = await subject("mnist", digits[0]!.image);
  const imagenet = await subject("imagenet", await decode("/tests/fixtures/bundled/espresso.png"));
  return { digits, mnist, imagenet };
}

/** One call on one input. */
export type Trial = () => Promise<unknown>;

/** The calls of one table, each on a small input and then a large one. */
export type Calls = Record<string, [Trial, Trial]>;

export function check(holds: boolean, what: string): void {
  if (!holds) throw new Error(`Expected that ${what}`);
}
