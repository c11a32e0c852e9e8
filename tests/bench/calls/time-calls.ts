// The same code times the public calls in Node and in the browser.
import { samplerOf, timeInTurns } from "../harness/timing.ts";
import { type Calls, type Host, loadSubjects, type Trial } from "./call.ts";
import { modelCalls } from "./model-calls.ts";
import { countedCalls, photoCalls } from "./tenfold-calls.ts";

/** Milliseconds on the small input and on the large one. */
export type Timings = Record<string, [number, number]>;

async function timeAll(calls: Calls, budgetMs: number): Promise<Timings> {
  const timings: Timings = {};
  for (const [name, trials] of Object.entries(calls)) {
    timings[name] = (await timeInTurns(trials.map(samplerOf), budgetMs)) as [number, number];
  }
  return timings;
}

function paired(small: Record<string, Trial>, large: Record<string, Trial>, suffix = ""): Calls {
  return Object.fromEntries(Object.entries(small).map(([name, trial]) => [name + suffix, [trial, large[name]!]]));
}

/** `photos` are JPEG files of 1.2 and 12 megapixels. */
export async function timeCalls(host: Host, photos: string[], budgetMs: number) {
  const { digits, mnist, imagenet } = await loadSubjects(host);
  const onPhoto = async (path: string) => photoCalls(host, imagenet, await host.read(path));

  const byModel = await timeAll(paired(modelCalls(host, mnist), modelCalls(host, imagenet)), budgetMs);
  const onPhotos = paired(await onPhoto(photos[0]!), await onPhoto(photos[1]!), ", 1.2 and 12 megapixels");
  const tenfold = await timeAll({ ...onPhotos, ...countedCalls(mnist, digits) }, budgetMs);
  for (const { model } of [mnist, imagenet]) model.dispose();
  return { byModel, tenfold };
}
