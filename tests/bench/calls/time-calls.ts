// The same code times the public calls in Node and in the browser.
import type { Image } from "fgsm-wasm";
import index from "../../../models/samples/mnist.json";
import { cutSheet } from "../../../models/samples/sheet.ts";
import { medianMs } from "../harness/timing.ts";
import type { Calls, Host, Subject, Trial } from "./call.ts";
import { modelCalls } from "./model-calls.ts";
import { countedCalls, photoCalls } from "./tenfold-calls.ts";

export interface Timing {
  ms: number;
  /** For an attack. */
  steps?: number;
}

export type Timings = Record<string, [Timing, Timing]>;

async function timeTrial(trial: Trial, budgetMs: number): Promise<Timing> {
  let result: unknown;
  const ms = await medianMs(async () => {
    result = await trial();
  }, budgetMs);
  return typeof result === "number" ? { ms, steps: result } : { ms };
}

async function timeAll(calls: Calls, budgetMs: number): Promise<Timings> {
  const timings: Timings = {};
  for (const [name, [small, large]] of Object.entries(calls)) {
    timings[name] = [await timeTrial(small, budgetMs), await timeTrial(large, budgetMs)];
  }
  return timings;
}

function paired(small: Record<string, Trial>, large: Record<string, Trial>, suffix = ""): Calls {
  return Object.fromEntries(Object.entries(small).map(([name, trial]) => [name + suffix, [trial, large[name]!]]));
}

/** `photos` are JPEG files of 1.2 and 12 megapixels. */
export async function timeCalls(host: Host, photos: string[], budgetMs: number) {
  const decode = async (path: string) => host.library.decodeImage(await host.read(path));
  const subject = async (name: string, image: Image): Promise<Subject> => {
    const source = await host.bundled(name);
    return { source, model: await host.library.loadModel(source), image };
  };
  const digits = cutSheet(await decode("/models/samples/mnist.png"), index).test;
  const mnist = await subject("mnist", digits[0]!.image);
  const imagenet = await subject("imagenet", await decode("/tests/fixtures/bundled/espresso.png"));
  const onPhoto = async (path: string) => photoCalls(host, imagenet, await host.read(path));

  const byModel = await timeAll(paired(modelCalls(host, mnist), modelCalls(host, imagenet)), budgetMs);
  const onPhotos = paired(await onPhoto(photos[0]!), await onPhoto(photos[1]!), ", 1.2 and 12 megapixels");
  const tenfold = await timeAll({ ...onPhotos, ...countedCalls(mnist, digits) }, budgetMs);
  for (const { model } of [mnist, imagenet]) model.dispose();
  return { byModel, tenfold };
}
