import * as main from "fgsm-wasm";
import * as worker from "fgsm-wasm/worker";
import { expect, test } from "vitest";
import { expectFailure, fixture, fixturePath, forThisTest, loadFixture, pattern } from "./fixtures.ts";

const IMAGE = pattern(20, 15, 4);
const ENDLESS = { method: "pgd", epsilon: 0, steps: 1_000_000 } as const;

const loadRemote = (options: main.LoadOptions = {}) =>
  forThisTest(worker.loadModel(fixturePath("models/split.onnx"), { normalize: "none", ...options }));

test("the worker entry has the names of the main one", async () => {
  expect(Object.keys(worker).sort()).toEqual(Object.keys(main).sort());
  const [remote, local] = await Promise.all([loadRemote(), loadFixture("linear")]);
  expect(Object.keys(remote).sort()).toEqual(Object.keys(local).sort());
  expect(JSON.parse(JSON.stringify(remote))).toEqual(JSON.parse(JSON.stringify(local)));
});

test.each<[string, (model: main.Model) => Promise<unknown>]>([
  ["classify", (model) => model.classify(IMAGE)],
  ["classify of a file", (model) => model.classify(fixture("images/orientation-6.jpg"))],
  ["gradient", (model) => model.gradient(IMAGE, { label: 2, resolution: "source" })],
  ["attack", (model) => model.attack(IMAGE, { method: "pgd", epsilon: 0.1, mask: pattern(8, 6, 1) })],
  ["sweep", (model) => model.sweep(IMAGE, { epsilons: Float64Array.of(0, 0.1) })],
  ["defend", (model) => model.defend(IMAGE, { type: "blur" })],
  [
    "evaluate",
    (model) =>
      model.evaluate(
        [0, 1, 2].map((label) => ({ image: IMAGE, label })),
        { epsilons: [0, 0.1] },
      ),
  ],
])("%s gives the same result in the worker", async (_, call) => {
  expect(await call(await loadRemote())).toEqual(await call(await loadFixture("linear")));
  expect(IMAGE).toEqual(pattern(20, 15, 4));
});

test("a PNG makes the round trip through the worker", async () => {
  expect(await worker.decodeImage(await worker.encodePng(IMAGE))).toEqual(IMAGE);
});

test("errors keep their class and code", async () => {
  await expectFailure(loadRemote({ labels: ["one"] }), "invalid-labels", /3 classes, but 1/);
  const model = await loadRemote();
  await expect(model.attack(IMAGE, { epsilon: 8 })).rejects.toBeInstanceOf(worker.FgsmError);
  await expectFailure(model.classify({ ...IMAGE, width: 3 }), "invalid-image", /got 1200/);
  await expectFailure(model.classify([1, 2] as never), "invalid-image", /expected \{ data/);
  await expectFailure(model.gradient(IMAGE, { label: Symbol() as never }), "invalid-option", /cannot be sent/);
});

test("every step is reported before the result", async () => {
  const steps: number[] = [];
  const model = await loadRemote();
  await model.attack(IMAGE, { method: "ifgsm", epsilon: 0.01, steps: 4, onStep: ({ step }) => steps.push(step) });
  expect(steps).toEqual([1, 2, 3, 4]);
});

test("a signal or a throwing callback stops a run, and the model keeps working", async () => {
  const model = await loadRemote();
  const before = await model.classify(IMAGE);
  const reason = new Error("enough");
  const stop = new AbortController();
  let reports = 0;
  function abort() {
    reports++;
    stop.abort(reason);
  }
  function fail() {
    throw reason;
  }
  await expect(model.attack(IMAGE, { ...ENDLESS, signal: stop.signal, onStep: abort })).rejects.toBe(reason);
  await expect(model.attack(IMAGE, { ...ENDLESS, onStep: fail })).rejects.toBe(reason);
  expect(await model.classify(IMAGE)).toEqual(before);
  expect(reports).toBe(1);
});

test("dispose ends a run in the worker", async () => {
  const model = await loadRemote();
  const running = model.attack(IMAGE, ENDLESS);
  model.dispose();
  model.dispose();
  await expectFailure(running, "disposed", /disposed/);
  await expectFailure(model.classify(IMAGE), "disposed", /disposed/);
});

test("examples stream from a generator that reuses its array", async () => {
  async function* examples() {
    const image = pattern(8, 6, 3);
    for (let i = 0; i < 600; i++) yield { image: { ...image, data: image.data.fill(i % 256, i % 144) }, label: i % 3 };
  }
  const evaluate = (model: main.Model) => model.evaluate(examples(), { epsilons: [0, 0.02] });
  expect(await evaluate(await loadRemote())).toEqual(await evaluate(await loadFixture("linear")));
});

test("an endless generator is closed when the run stops, and its own error comes back", async () => {
  const model = await loadRemote();
  const stop = new AbortController();
  let closed = false;
  function* endless(error?: Error) {
    try {
      for (let i = 0; ; i++) {
        if (error && i === 300) throw error;
        yield { image: IMAGE, label: 0 };
      }
    } finally {
      closed = true;
    }
  }
  const stopped = model.evaluate(endless(), { epsilons: [0], signal: stop.signal, onProgress: () => stop.abort() });
  await expect(stopped).rejects.toMatchObject({ name: "AbortError" });
  await expect.poll(() => closed).toBe(true);
  const error = new Error("the disk is gone");
  await expect(model.evaluate(endless(error), { epsilons: [0] })).rejects.toBe(error);
});
