import type { Descent, Trainer as Handle, MainModule } from "#generated/training-fixed";
import type { Pixels } from "../images/image.ts";
import type { Runtime } from "../runtime/instance.ts";
import type { Settings } from "./settings.ts";
import type { TrainingProgress } from "./types.ts";

/** An example at the model's size. */
export interface Fitted {
  data: Pixels;
  label: number;
}

/** The steps of one call of `train`. It yields after each pass through the network, with figures when a step ends. */
export function* run(
  runtime: Runtime<MainModule>,
  handle: Handle,
  examples: readonly Fitted[],
  settings: Settings,
): Generator<TrainingProgress | undefined, void> {
  const { adversarial, learningRate } = settings;
  const batchSize = Math.min(settings.batchSize, examples.length);
  const steps = settings.steps ?? Math.ceil((settings.epochs * examples.length) / batchSize);
  const alpha = adversarial?.alpha ?? 1;
  const descent = runtime.call(() => handle.descend({ ...settings, batchSize }, examples.length)) as Descent;
  const partSize = descent.partSize();

  function load(count: number): void {
    descent.clear();
    for (let row = 0; row < count; row++) {
      const { data, label } = examples[descent.draw()] as Fitted;
      runtime.call(() => descent.add(data, label));
    }
  }

  function* perturb({ method, epsilon, steps, stepSize }: NonNullable<typeof adversarial>): Generator<undefined> {
    if (method === "noise") return runtime.call(() => descent.jitter(epsilon));
    if (method === "pgd") descent.scatter(epsilon);
    for (let step = 0; step < steps; step++) yield void runtime.call(() => descent.climb(epsilon, stepSize));
  }

  try {
    for (let step = 1; step <= steps; step++) {
      let loss = 0;
      const correct = { clean: 0, perturbed: 0 };
      const learn = (kind: keyof typeof correct, share: number) => {
        const tally = runtime.call(() => descent.learn(share / batchSize));
        loss += (share * tally.loss) / batchSize;
        correct[kind] += tally.correct;
      };
      for (let done = 0; done < batchSize; done += partSize) {
        load(Math.min(partSize, batchSize - done));
        yield void learn("clean", alpha);
        if (!adversarial) continue;
        yield* perturb(adversarial);
        yield void learn("perturbed", 1 - alpha);
      }
      const decay = settings.schedule === "cosine" ? (1 + Math.cos((Math.PI * (step - 1)) / steps)) / 2 : 1;
      runtime.call(() => descent.update(decay * learningRate));
      yield {
        step,
        steps,
        epoch: (step * batchSize) / examples.length,
        loss,
        accuracy: correct.clean / batchSize,
        ...(adversarial && { adversarialAccuracy: correct.perturbed / batchSize }),
      };
    }
  } finally {
    descent.delete();
  }
}
