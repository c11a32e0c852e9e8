// Calls whose work grows with their input, at one size and at ten times that.
import type { Example } from "fgsm-wasm";
import { type Calls, check, type Host, type Subject, type Trial } from "./call.ts";
import { evenEpsilons } from "./model-calls.ts";

export async function photoCalls(
  { library }: Host,
  { model }: Subject,
  jpeg: Uint8Array,
): Promise<Record<string, Trial>> {
  const photo = await library.decodeImage(jpeg);
  let png: Uint8Array;
  return {
    "`decodeImage`, JPEG": () => library.decodeImage(jpeg),
    "`encodePng`": async () => {
      png = await library.encodePng(photo);
    },
    "`decodeImage`, PNG": async () =>
      check((await library.decodeImage(png)).width === photo.width, "the PNG keeps its size"),
    "`toRgba`": async () => library.toRgba(photo),
    "`classify`, with the resize": async () =>
      check((await model.classify(photo)).label === "espresso", "the photo is recognised"),
    "`attack` at the photo's own size": () => model.attack(photo, { epsilon: 4 / 255, resolution: "source" }),
  };
}

export function countedCalls({ model, image }: Subject, digits: Example[]): Calls {
  const tenfold = (count: number, call: (count: number) => Promise<unknown>): [Trial, Trial] => [
    () => call(count),
    () => call(10 * count),
  ];
  return {
    "`evaluate`, 100 and 1,000 digits": tenfold(100, (count) =>
      model.evaluate(digits.slice(0, count), { epsilons: [0.1, 0.2] }),
    ),
    "`sweep`, 20 and 200 epsilons": tenfold(20, (count) => model.sweep(image, { epsilons: evenEpsilons(count) })),
    "`attack`, pgd, 40 and 400 steps": tenfold(40, async (steps) => {
      await model.attack(image, { method: "pgd", epsilon: 0.1, steps });
    }),
  };
}
