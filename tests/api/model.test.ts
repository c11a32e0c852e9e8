import fc from "fast-check";
import { decodeImage, encodePng, type Image, loadModel } from "fgsm-wasm";
import { describe, expect, test } from "vitest";
import { startCore } from "../../wasm/js/runtime/local.ts";
import { asFloats, expectFailure, fixture, largestDifference, loadFixture, pattern } from "./fixtures.ts";

const IMAGE = pattern(8, 6, 3);
const LABELS = ["cat", "dog", "owl"];

/** The weights of the linear fixtures for one class, interleaved like an image. */
const weightsOf = (output: number) =>
  Array.from(IMAGE.data, (_, i) => Math.sin((output + 1) * ((i % 3) * 48 + Math.floor(i / 3) + 1)) / 4);
const logitOf = (output: number) =>
  weightsOf(output).reduce((sum, weight, i) => sum + (weight * IMAGE.data[i]!) / 255, 0);
const softmax = (logits: number[]) => logits.map((own) => 1 / logits.reduce((sum, z) => sum + Math.exp(z - own), 0));

describe("classify", () => {
  test("gives the logits, their softmax and the winner's label", async () => {
    const model = await loadFixture("linear", { labels: LABELS });
    const logits = [0, 1, 2].map(logitOf);
    const index = logits.indexOf(Math.max(...logits));
    const prediction = await model.classify(IMAGE);
    expect(largestDifference(prediction.logits, logits)).toBeLessThan(1e-5);
    expect(prediction).toMatchObject({
      index,
      label: LABELS[index],
      probability: expect.closeTo(softmax(logits)[index]!, 5),
    });
  });

  test("top is the first five of a stable sort", async () => {
    const mirror = await loadFixture("mirror-grey", { inputSize: 4 });
    const sorts = async (data: Uint8Array) => {
      const order = [...data.keys()].sort((a, b) => data[b]! - data[a]!);
      const { top } = await mirror.classify({ data, width: 4, height: 4 });
      expect(top.map(({ index }) => index)).toEqual(order.slice(0, 5));
    };
    await fc.assert(fc.asyncProperty(fc.uint8Array({ minLength: 16, maxLength: 16, max: 9 }), sorts), { seed: 1 });
  });

  test("a model with one output has the classes 0 and 1", async () => {
    const { top, logits } = await (await loadFixture("binary")).classify(IMAGE);
    expect(logits).toHaveLength(1);
    expect(top.find(({ index }) => index === 1)?.probability).toBeCloseTo(1 / (1 + Math.exp(-logitOf(0))), 5);
    expect(top[0]!.probability + top[1]!.probability).toBeCloseTo(1, 12);
  });

  test("takes an image file as well as pixels", async () => {
    const model = await loadFixture("linear");
    expect(await model.classify(new Blob([await encodePng(IMAGE)]))).toEqual(await model.classify(IMAGE));
    await expectFailure(model.classify(null as never), "invalid-image", /got null/);
  });
});

describe("gradient", () => {
  test("is that of the cross-entropy, by the pixels and not the normalised values", async () => {
    const model = await loadFixture("linear", { labels: LABELS, normalize: { mean: 0, std: 0.5 } });
    const p = softmax([0, 1, 2].map((output) => 2 * logitOf(output)));
    const weights = [0, 1, 2].map(weightsOf);
    const expected = weights[1]!.map(
      (own, i) => 2 * (p.reduce((sum, share, k) => sum + share * weights[k]![i]!, 0) - own),
    );
    const { loss, data } = await model.gradient(IMAGE, { label: "dog" });
    expect(loss).toBeCloseTo(-Math.log(p[1]!), 5);
    expect(largestDifference(data, expected)).toBeLessThan(1e-5);
  });

  test("is that of the binary cross-entropy for one output", async () => {
    const p = 1 / (1 + Math.exp(-logitOf(0)));
    const { loss, data } = await (await loadFixture("binary")).gradient(IMAGE, { label: 0 });
    expect(loss).toBeCloseTo(-Math.log(1 - p), 5);
    expect(
      largestDifference(
        data,
        weightsOf(0).map((weight) => p * weight),
      ),
    ).toBeLessThan(1e-6);
  });

  test("defaults to the model's own prediction", async () => {
    const model = await loadFixture("linear");
    const { index } = await model.classify(IMAGE);
    expect(await model.gradient(IMAGE)).toEqual(await model.gradient(asFloats(IMAGE), { label: index }));
  });

  test.each([
    [3, /index from 0 to 2, got 3/],
    [-1, /got -1/],
    [0.5, /got 0.5/],
    ["emu", /one of model.labels/],
    ["crane", /classes 0 and 2 are both called "crane"/],
  ])("refuses the label %j", async (label, message) => {
    const model = await loadFixture("linear", { labels: ["crane", "dog", "crane"] });
    await expectFailure(model.gradient(IMAGE, { label }), "invalid-option", message);
  });
});

describe("calls", () => {
  const PGD = { method: "pgd", epsilon: 0.1, steps: 20, seed: 1 } as const;

  test("overlapping calls give the results of calls in turn, though the caller reuses its array", async () => {
    const model = await loadFixture("linear");
    const calls = [
      (image: Image) => model.attack(image, { ...PGD, signal: new AbortController().signal }),
      (image: Image) => model.gradient(image),
      (image: Image) => model.classify(image),
    ];
    const reused = pattern(8, 6, 3);
    const together = calls.map((call, index) => call({ ...reused, data: reused.data.fill(50 * index) }));
    reused.data.fill(255);
    const results = await Promise.all(together);
    for (const [index, call] of calls.entries()) {
      expect(results[index]).toEqual(await call({ ...reused, data: reused.data.fill(50 * index) }));
    }
  });

  test("a call that is aborted while it waits does not wait for its turn", async () => {
    const model = await loadFixture("linear");
    const [first, second] = [new AbortController(), new AbortController()];
    const endless = { method: "pgd", epsilon: 0, steps: 1_000_000 } as const;
    let ended = false;
    const running = model.attack(IMAGE, { ...endless, signal: first.signal }).finally(() => (ended = true));
    const waiting = model.attack(IMAGE, { ...PGD, signal: second.signal });
    second.abort("second");
    await expect(waiting).rejects.toBe("second");
    expect(ended).toBe(false);
    first.abort("first");
    await expect(running).rejects.toBe("first");
    expect((await model.classify(IMAGE)).logits).toHaveLength(3);
  });

  test("dispose ends the running and waiting calls, twice over, and spares other models", async () => {
    const [model, other] = await Promise.all([loadFixture("linear"), loadFixture("linear")]);
    const before = await other.classify(IMAGE);
    const calls = [model.attack(IMAGE, { ...PGD, onStep: () => model.dispose() }), model.classify(IMAGE)];
    await Promise.all(calls.map((call) => expectFailure(call, "disposed", /Load it again/)));
    model.dispose();
    await expectFailure(model.gradient(IMAGE), "disposed", /disposed/);
    expect(await other.classify(IMAGE)).toEqual(before);
  });

  test("a held result survives the growth of wasm memory", async () => {
    const model = await loadFixture("linear");
    const held = await model.gradient(IMAGE);
    const copy = structuredClone(held);
    await model.gradient(pattern(2000, 1500, 3), { resolution: "source" });
    expect(held).toEqual(copy);
  });

  test.each(["model", "source"] as const)(
    "a result at %s resolution keeps its verdict as a PNG",
    async (resolution) => {
      const model = await loadFixture("linear", { resize: { crop: 0.875, filter: "bicubic" } });
      const { image, after, success } = await model.attack(pattern(61, 43, 4), {
        method: "fgsm",
        epsilon: 0.1,
        resolution,
      });
      expect([success, image.width]).toEqual([true, resolution === "model" ? 8 : 61]);
      expect(await model.classify(await decodeImage(await encodePng(image)))).toEqual(after);
    },
  );

  test("1,000 cycles of load, attack, failure and dispose leave memory flat", async () => {
    const bytes = fixture("models/linear.onnx");
    const runtime = await startCore();
    async function cycle() {
      const model = await loadModel(bytes, { normalize: "imagenet" });
      await model.attack(pattern(20, 20, 4), { method: "ifgsm", epsilon: 0.1 });
      await expect(model.classify({ data: Float32Array.of(2), width: 1, height: 1 })).rejects.toThrow();
      await expect(loadModel(bytes, { normalize: "none", labels: ["one"] })).rejects.toThrow();
      await expect(loadModel(bytes.subarray(0, 900), { normalize: "none" })).rejects.toThrow();
      const loaded = runtime.call((wasm) => wasm.allocatedBytes());
      model.dispose();
      return { loaded, disposed: runtime.call((wasm) => wasm.allocatedBytes()) };
    }
    const first = await cycle();
    expect(first.disposed).toBeLessThan(first.loaded);
    for (let count = 2; count < 1000; count++) await cycle();
    // The smallest leak, of 16 bytes a cycle, would be 16 times this.
    expect((await cycle()).disposed - first.disposed).toBeLessThan(1000);
  });
});
