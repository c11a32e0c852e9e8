import { encodePng, loadModel, toRgba } from "fgsm-wasm";
import {
  type Blueprint,
  createTrainer,
  type Example,
  type TrainerOptions,
  type TrainOptions,
} from "fgsm-wasm/training";
import { describe, expect, test } from "vitest";
import { asFloats, digits, fixture, newTrainer, owned, parametersOf } from "./support.ts";

const few = digits.train.slice(0, 64);
const SMALL: Blueprint = { architecture: "cnn", filters: [4], hidden: [8] };
const QUICK: TrainOptions = { steps: 4, batchSize: 8, adversarial: { method: "pgd", epsilon: 0.1, steps: 2 } };

async function outcome(
  examples: Iterable<Example> | AsyncIterable<Example>,
  options = QUICK,
  where: TrainerOptions = {},
) {
  const trainer = await newTrainer(SMALL, where);
  await trainer.train(examples, options);
  return parametersOf(trainer);
}

test("the seeds decide the first weights and the run", async () => {
  const first = async (seed: number) => parametersOf(await newTrainer({ ...SMALL, seed }));
  expect(await first(5)).toEqual(await first(5));
  expect(await first(5)).not.toEqual(await first(-5));
  expect(await outcome(few)).toEqual(await outcome(few));
  expect(await outcome(few, { ...QUICK, seed: 1 })).not.toEqual(await outcome(few));
});

test("a worker reaches the same weights", async () => {
  expect(await outcome(few, QUICK, { worker: true })).toEqual(await outcome(few));
});

test("examples as floats, RGBA, PNG files, names or a stream that reuses its buffer train alike", async () => {
  const expected = await outcome(few);
  async function* reusing() {
    const data = new Uint8Array(784);
    for (const { image, label } of few) {
      data.set(image.data);
      yield { image: { ...image, data }, label: String(label) };
    }
  }
  const files = await Promise.all(few.map(async ({ image, label }) => ({ image: await encodePng(image), label })));
  expect(await outcome(few.map(({ image, label }) => ({ image: asFloats(image), label })))).toEqual(expected);
  expect(await outcome(few.map(({ image, label }) => ({ image: toRgba(image), label })))).toEqual(expected);
  expect(await outcome(files)).toEqual(expected);
  expect(await outcome(reusing())).toEqual(expected);
});

test("an image of another size is resized as the model would resize it", async () => {
  const trainer = await newTrainer({ architecture: "mlp", input: { width: 12, height: 10, channels: 3 } });
  const { image, label } = few[0]!;
  const { loss } = await owned(await trainer.model()).gradient(image, { label });
  expect((await trainer.train([{ image, label }], { steps: 1 })).loss).toBeCloseTo(loss, 5);
});

describe.for([{ worker: false }, { worker: true }])("with worker: $worker", (where) => {
  test("onStep is awaited, and can take a model that later steps leave alone", async () => {
    const trainer = await newTrainer(SMALL, where);
    const { image } = few[0]!;
    const seen: { step: number; logits: Float32Array; model: Awaited<ReturnType<typeof trainer.model>> }[] = [];
    await trainer.train(few, {
      steps: 3,
      async onStep({ step }) {
        const model = owned(await trainer.model());
        seen.push({ step, model, logits: (await model.classify(image)).logits });
      },
    });
    expect(seen.map(({ step }) => step)).toEqual([1, 2, 3]);
    expect(new Set(seen.map(({ logits }) => String(logits))).size).toBe(3);
    for (const { model, logits } of seen) expect((await model.classify(image)).logits).toEqual(logits);
  });

  test("an abort keeps the steps made, even while onStep holds the run, and training can go on", async () => {
    const trainer = await newTrainer(SMALL, where);
    const stop = new AbortController();
    const options = { batchSize: 8, schedule: "constant" } as const;
    const onStep = ({ step }: { step: number }) =>
      step === 2 && new Promise(() => setTimeout(() => stop.abort("enough")));
    await expect(trainer.train(few, { ...options, steps: 100, signal: stop.signal, onStep })).rejects.toBe("enough");
    expect(await parametersOf(trainer)).toEqual(await outcome(few, { ...options, steps: 2 }));
    expect(await trainer.train(few, { steps: 1 })).toMatchObject({ step: 1 });
  });

  test("a timer can stop a step that would take hours, and the weights stay as they were", async () => {
    const trainer = await newTrainer({ architecture: "cnn", filters: [64, 64] }, where);
    const before = await parametersOf(trainer);
    const adversarial = { method: "pgd", epsilon: 0.1, steps: 10_000 } as const;
    const training = trainer.train(few, { batchSize: 64, adversarial, signal: AbortSignal.timeout(200) });
    await expect(training).rejects.toMatchObject({ name: "TimeoutError" });
    expect(await parametersOf(trainer)).toEqual(before);
    await trainer.train(few.slice(0, 1), { steps: 1 });
  });

  test("overlapping calls run in turn", async () => {
    const [together, apart] = [await newTrainer(SMALL, where), await newTrainer(SMALL, where)];
    await Promise.all([together.train(few, QUICK), together.train(few, { steps: 2 })]);
    await apart.train(few, QUICK);
    await apart.train(few, { steps: 2 });
    expect(await parametersOf(together)).toEqual(await parametersOf(apart));
  });

  test("dispose ends a run and every later call, and is safe twice", async () => {
    const trainer = await createTrainer(SMALL, where);
    const model = owned(await trainer.model());
    const training = trainer.train(few, { steps: 100, onStep: () => trainer.dispose() });
    await expect(training).rejects.toMatchObject({ code: "disposed" });
    trainer.dispose();
    for (const call of [trainer.save, trainer.weights, trainer.model, () => trainer.train(few)]) {
      await expect(call()).rejects.toMatchObject({ code: "disposed" });
    }
    expect((await model.classify(few[0]!.image)).logits).toHaveLength(10);
  });

  test("a bad example is named before any step is made", async () => {
    const trainer = await newTrainer(SMALL, where);
    const before = await parametersOf(trainer);
    const { image } = few[0]!;
    for (const [example, code] of [
      [{ image, label: 10 }, "invalid-option"],
      [{ image }, "invalid-option"],
      [null, "invalid-option"],
      [{ image: { ...image, width: 27 }, label: 0 }, "invalid-image"],
      [{ image: { ...image, data: new Float32Array(784).fill(255) }, label: 0 }, "invalid-image"],
      [{ image: { ...image, data: new Float32Array(784).fill(Number.NaN) }, label: 0 }, "not-finite"],
    ] as const) {
      const message = expect.stringContaining("Example 64:");
      await expect(trainer.train([...few, example as Example])).rejects.toMatchObject({ code, message });
    }
    await expect(trainer.train([])).rejects.toThrow("examples: expected at least one");
    expect(await parametersOf(trainer)).toEqual(before);
  });

  test("a model from a file keeps the labels and the size that it was loaded with", async () => {
    const labels = ["a", "<b>", 'ç "𝑑"'];
    const trainer = await newTrainer(owned(await loadModel(fixture("plain"), { normalize: "signed", labels })), where);
    expect(owned(await trainer.model())).toMatchObject({ labels, input: { width: 8, height: 9, channels: 3 } });
  });
});

test("an error in onStep ends the run and leaves the trainer usable", async () => {
  const trainer = await newTrainer(SMALL);
  await expect(trainer.train(few, { onStep: () => Promise.reject(new Error("mine")) })).rejects.toThrow("mine");
  expect(await trainer.train(few, { steps: 2 })).toMatchObject({ step: 2 });
});

test("divergence is an error that leaves the weights finite", async () => {
  const trainer = await newTrainer({ architecture: "mlp", hidden: [16, 16] });
  const training = trainer.train(few, { steps: 100, optimizer: "sgd", learningRate: 1e6, weightDecay: 1 });
  await expect(training).rejects.toMatchObject({
    code: "not-finite",
    message: expect.stringContaining("learningRate"),
  });
  expect((await parametersOf(trainer)).every(Number.isFinite)).toBe(true);
});

test.for([
  [{ epochs: 0 }, "epochs"],
  [{ epochs: Number.POSITIVE_INFINITY }, "epochs"],
  [{ epochs: 1, steps: 1 }, "not both"],
  [{ steps: 1.5 }, "steps"],
  [{ batchSize: 0 }, "batchSize"],
  [{ learningRate: Number.NaN }, "learningRate"],
  [{ lr: 0.1 }, "lr: there is no such option"],
  [{ optimizer: "rmsprop" }, "optimizer"],
  [{ momentum: 0.5 }, '"sgd"'],
  [{ maxNorm: 0 }, "maxNorm"],
  [{ adversarial: true }, "adversarial"],
  [{ adversarial: {} }, "adversarial.epsilon"],
  [{ adversarial: { epsilon: 8 } }, "8/255"],
  [{ adversarial: { epsilon: 0.1, steps: 7 } }, '"pgd"'],
  [{ adversarial: { epsilon: 0.1, norm: "l2" } }, "adversarial.norm"],
  [{ onStep: 1 }, "onStep"],
  [{ signal: {} }, "signal"],
] as const)("train refuses %j", async ([options, text]) => {
  const training = (await newTrainer(SMALL)).train(few, options as TrainOptions);
  await expect(training).rejects.toMatchObject({ code: "invalid-option", message: expect.stringContaining(text) });
});

test.for([
  ["cnn", "invalid-option", "architecture"],
  [{}, "invalid-option", "architecture"],
  [{ architecture: "resnet" }, "invalid-option", "architecture"],
  [{ architecture: "logistic", labels: 10 }, "invalid-option", "labels"],
  [{ architecture: "linear", hidden: [8] }, "invalid-option", "hidden"],
  [{ architecture: "mlp", hidden: [0] }, "invalid-option", "hidden[0]"],
  [{ architecture: "mlp", hiden: [8] }, "invalid-option", "hiden: there is no such option"],
  [{ architecture: "mlp", input: { width: 8, height: 8, channels: 2 } }, "invalid-option", "input.channels"],
  [{ architecture: "cnn", filters: [2, 2, 2, 2, 2] }, "invalid-option", "max-pools"],
  [{ architecture: "mlp", hidden: [65_536, 65_536] }, "too-large", "parameters"],
] as const)("createTrainer refuses %j", async ([blueprint, code, text]) => {
  await expect(createTrainer(blueprint as Blueprint)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(text),
  });
});
