import { untilAborted } from "../abort.ts";
import { Pacer } from "../attacks/pacer.ts";
import type { Example } from "../attacks/types.ts";
import { checkObject } from "../checks.ts";
import { invalidOption } from "../errors.ts";
import { classIndex } from "../prediction.ts";
import { Turns } from "../turns.ts";
import type { LearnerCalls, TrainingHost } from "./host.ts";
import { aboutExample, type DecodedExample } from "./learner.ts";
import { resolveSettings, type Settings, type Start } from "./settings.ts";
import type { Trainer, TrainingProgress, TrainOptions } from "./types.ts";

type Examples = Iterable<Example> | AsyncIterable<Example>;

/** Examples go to the learner this many bytes at a time: some 300 digits, or one photo. */
const PARCEL_BYTES = 2 ** 18;

/** The caller's half of a trainer: it feeds the learner and drives it a slice at a time. */
export async function trainerOf(host: TrainingHost, learner: LearnerCalls, start: Start): Promise<Trainer> {
  const { input, labels } = await learner.describe();
  // A worker that has failed has nothing left to free.
  const turns = new Turns(() => void Promise.resolve(learner.dispose()).catch(() => {}));

  async function feed(examples: Examples, pacer: Pacer): Promise<void> {
    let parcel: DecodedExample[] = [];
    let bytes = 0;
    let index = 0;
    for await (const example of examples) {
      try {
        checkObject("example", example, "{ image, label }");
        const label = classIndex(example.label, labels, "label");
        const image = await host.decode(example.image);
        parcel.push({ image, label });
        bytes += image.data.byteLength;
      } catch (error) {
        throw aboutExample(index, error);
      }
      index++;
      if (bytes >= PARCEL_BYTES) {
        await learner.add(parcel);
        [parcel, bytes] = [[], 0];
      }
      if (pacer.due()) await pacer.pause();
    }
    await learner.add(parcel);
  }

  async function train(examples: Examples, settings: Settings, { signal, onStep }: TrainOptions) {
    const pacer = new Pacer(turns, signal);
    try {
      await feed(examples, pacer);
      await learner.start(settings);
      for (;;) {
        if (pacer.due()) await pacer.pause();
        const progress: TrainingProgress | undefined = await learner.advance();
        if (!progress) continue;
        const last = progress.step === progress.steps;
        // A run that `onStep` holds paused can still be stopped.
        if (onStep) await untilAborted(signal, async () => onStep(progress));
        if (last) return progress;
      }
    } finally {
      await learner.stop();
    }
  }

  // These take no turn: the weights change only between a learner's calls, so they can be read while it trains.
  async function read<Result>(call: () => Result | Promise<Result>): Promise<Result> {
    turns.check();
    return call();
  }

  return {
    input: Object.freeze(input),
    labels: Object.freeze(labels),
    async train(examples, options = {}) {
      const settings = resolveSettings(options, start);
      if (
        typeof examples !== "object" ||
        !examples ||
        !(Symbol.iterator in examples || Symbol.asyncIterator in examples)
      ) {
        throw invalidOption("examples", "an iterable of { image, label }", examples);
      }
      const { signal, onStep } = options;
      return untilAborted(signal, () => turns.run(() => train(examples, settings, { signal, onStep }), signal));
    },
    model: async () => host.load(await read(() => learner.save())),
    weights: () => read(() => learner.weights()),
    save: () => read(() => learner.save()),
    dispose: () => turns.dispose(),
  };
}
