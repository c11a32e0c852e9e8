import { type AttackOptions, type AttackStep, loadModel, transfer } from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import mnist from "fgsm-wasm/models/mnist";
import { describe, expect, test } from "vitest";
import { loadSmallModel } from "./oracle/small-model.ts";
import { asFloats, changes, largest, lengthOf, samplePhoto, testDigits } from "./support/images.ts";
import { forThisFile, load, METHODS, MINIMAL, modelFile, NETWORK, PIXELS, picture } from "./support/models.ts";

const model = await forThisFile(loadSmallModel());
const digitModel = await forThisFile(loadModel(mnist));
const mobileNet = await forThisFile(loadModel(imagenet));
const tiny = await forThisFile(load(modelFile(5, ...NETWORK), { labels: ["a", "b", "c", "d", "e"] }));
const digits = await testDigits();
const digit = digits[0]!.image;
const photo = await samplePhoto();

async function stepsOf(options: AttackOptions) {
  const steps: AttackStep[] = [];
  const result = await model.attack(digit, { ...options, onStep: (step) => steps.push(step) });
  return { steps, result };
}

describe("defaults", () => {
  const methods = METHODS.filter((method) => method !== "noise");
  const bound = (method: string, epsilon: number) => (MINIMAL.some((name) => name === method) ? undefined : epsilon);

  test.each(methods)("%s fools mnist on 8 bits", async (method) => {
    expect((await digitModel.attack(digit, { method, epsilon: bound(method, 0.3) })).success).toBe(true);
  });

  test.each(methods)("%s fools imagenet on 8 bits", async (method) => {
    // Only the length of the two longest runs is cut.
    const shorter = { apgd: { steps: 10 }, cw: { searchSteps: 1 } }[method as string];
    const epsilon = bound(method, method === "square" ? 12 / 255 : 4 / 255);
    const { image, after, success, distance } = await mobileNet.attack(photo, { method, epsilon, ...shorter });
    expect(success).toBe(true);
    expect(await mobileNet.classify(image)).toEqual(after);
    if (method === "deepfool" || method === "cw") expect(distance.l2).toBeLessThan(0.5);
    if (method === "jsma") expect(distance.l0).toBeLessThan(0.005 * image.data.length);
  });

  test.each(MINIMAL)("%s keeps going until the rounded digit fools", async (method) => {
    for (const { image } of digits.slice(0, 30)) {
      const result = await model.attack(image, { method });
      expect((await model.classify(result.image)).index).not.toBe(result.before.index);
    }
  });

  test.each(MINIMAL)("%s leaves a misclassified picture alone, and reaches a target", async (method) => {
    expect(await model.attack(digit, { method, label: 3 })).toMatchObject({ success: true, distance: { l0: 0 } });
    expect(await model.attack(digit, { method, target: 4 })).toMatchObject({ success: true, after: { index: 4 } });
  });
});

describe("iterates", () => {
  test("the best one is returned, not the last", async () => {
    const options = { method: "pgd", epsilon: 0.05, steps: 12, stepSize: 1, restarts: 2 } as const;
    const { steps, result } = await stepsOf(options);
    const losses = steps.map(({ loss }) => loss);
    expect(result.loss).toBe(Math.max(...losses));
    expect(losses.at(-1)).toBeLessThan(result.loss);
    expect((await model.attack(digit, { ...options, keep: "last" })).loss).toBe(losses.at(-1));
  });

  test("Carlini-Wagner returns the nearest one that fooled", async () => {
    const { steps, result } = await stepsOf({ method: "cw" });
    const distances = steps.filter(({ success }) => success).map(({ distance }) => distance.l2);
    expect(result.distance.l2).toBe(Math.min(...distances));
  });

  test.each(METHODS)("%s reports each step with the verdict of its picture", async (method) => {
    const { steps, result } = await stepsOf({ method, epsilon: 0.05, steps: 5, stepImages: true });
    expect(steps.map(({ step }) => step)).toEqual(Array.from({ length: result.steps }, (_, index) => index + 1));
    for (const { image, perturbation, prediction, steps: most } of steps) {
      expect(most).toBeGreaterThanOrEqual(result.steps);
      expect(await model.classify(image!)).toEqual(prediction);
      expect(Array.from(perturbation!, (value) => Math.round(255 * value))).toEqual(
        changes({ image: image!, original: digit }),
      );
    }
  });

  test("iterative FGSM is four chained FGSM steps by default", async () => {
    let image = digit;
    for (let step = 0; step < 4; step++)
      image = (await model.attack(image, { epsilon: 5 / 255, label: 7 })).image as never;
    expect((await model.attack(digit, { method: "ifgsm", epsilon: 20 / 255 })).image).toEqual(image);
  });
});

describe("randomness", () => {
  test.each(["pgd", "apgd", "noise", "square"] as const)(
    "%s repeats with a seed, and varies with it",
    async (method) => {
      const run = (seed: number) => model.attack(digit, { method, epsilon: 0.1, steps: 3, seed });
      expect(await run(1)).toEqual(await run(1));
      expect((await run(1)).image).not.toEqual((await run(2)).image);
    },
  );

  test("noise has FGSM's size, and fair signs", async () => {
    const grey = { ...digit, data: new Uint8Array(784).fill(128) };
    const change = changes(await model.attack(grey, { method: "noise", epsilon: 8 / 255 }));
    expect(new Set(change)).toEqual(new Set([-8, 8]));
    expect(Math.abs(change.filter((value) => value > 0).length - 392)).toBeLessThan(3 * 14);
    const { distance } = await model.attack(asFloats(grey), { method: "noise", norm: "l2", epsilon: 2 });
    expect(distance.l2).toBeCloseTo(2, 5);
  });
});

describe("goals", () => {
  test("a target is an index, a label or the least likely class", async () => {
    const run = (target: number | string) => tiny.attack(picture(), { method: "pgd", epsilon: 0.3, target });
    const { logits } = await tiny.classify(picture());
    const least = logits.indexOf(Math.min(...logits));
    const result = await run(least);
    expect(result).toMatchObject({ success: true, target: least, after: { index: least } });
    expect(await run(tiny.labels[least]!)).toEqual(result);
    expect(await run("least-likely")).toEqual(result);
  });

  test("under L2 a mask gets the whole budget, on floats and on 8 bits", async () => {
    const mask = Array.from({ length: PIXELS }, (_, pixel) => Number(pixel < 20));
    for (const image of [picture(0, 100, 150), asFloats(picture(0, 100, 150))]) {
      const { distance } = await tiny.attack(image, { epsilon: 0.2, norm: "l2", mask });
      expect(distance.l2).toBeGreaterThan(0.195);
    }
  });

  test("a faint L2 step is not rounded away", async () => {
    const result = await mobileNet.attack(photo, { epsilon: 0.1, norm: "l2" });
    expect(lengthOf(changes(result)) / 255).toSatisfy((length) => length > 0.098 && length <= 0.1);
  });

  test("a mask painted on a larger picture is scaled with it, and transparency counts as unpainted", async () => {
    const data = Uint8Array.from({ length: 4 * 56 * 56 }, (_, i) => (i % 4 < 3 || i < 4 * 56 * 28 ? 255 : 0));
    const topHalf = Array.from({ length: 784 }, (_, pixel) => Number(pixel < 392));
    const result = await model.attack(digit, { epsilon: 0.1, mask: { data, width: 56, height: 56 } });
    expect(result).toEqual(await model.attack(digit, { epsilon: 0.1, mask: topHalf }));
    expect(changes(result).findLastIndex(Boolean)).toSatisfy((last) => last > 300 && last < 392);
  });
});

describe("at source resolution", () => {
  test("the photo keeps its size, and the verdict is that of the full-size result", async () => {
    const result = await mobileNet.attack(photo, { method: "ifgsm", epsilon: 2 / 255, resolution: "source" });
    expect([result.image.width, result.image.height]).toEqual([photo.width, photo.height]);
    expect(largest(changes(result))).toBe(2);
    expect(result.success).toBe(true);
    expect(result.before).toEqual(await mobileNet.classify(photo));
    expect(result.after).toEqual(await mobileNet.classify(result.image));
  });

  test("FGSM follows the gradient through the resize", async () => {
    const image = picture(0, 50, 200, 23, 19);
    const { data } = await tiny.gradient(image, { resolution: "source" });
    const result = await tiny.attack(image, { epsilon: 1 / 255, resolution: "source" });
    expect(changes(result)).toEqual(Array.from(data, (slope) => Math.sign(slope) + 0));
  });
});

describe("one gradient for many epsilons", () => {
  test("the gradient in the details is the loss's, scaled", async () => {
    const { gradient, before } = await tiny.attack(picture(), { epsilon: 0.1, details: true });
    const { data } = await tiny.gradient(picture());
    expect(Array.from(data)).toEqual(
      Array.from(gradient!, (value) => expect.closeTo(value * (1 - before.probability), 5)),
    );
  });

  test("reuse gives the result of a fresh attack, from the gradient that it is given", async () => {
    const first = await model.attack(digit, { epsilon: 0.1, details: true });
    const options = { epsilon: 0.25, details: true };
    expect(await model.attack(digit, { ...options, reuse: first })).toEqual(await model.attack(digit, options));
    const reuse = { before: first.before, gradient: new Float32Array(784) };
    expect((await model.attack(digit, { ...options, reuse })).distance.l0).toBe(0);
  });

  test("each point of a sweep is the FGSM attack, and the smallest epsilon is the first that fools", async () => {
    const epsilons = Array.from({ length: 90 }, (_, levels) => levels / 255);
    const { points } = await model.sweep(digit, { epsilons, images: true });
    for (const { epsilon, image, prediction, success, loss } of points) {
      expect(await model.attack(digit, { epsilon })).toMatchObject({ image, after: prediction, success, loss });
    }
    const { smallestEpsilon } = await model.sweep(digit, { epsilons: [0] });
    expect(smallestEpsilon).toBe(points.find(({ success }) => success)!.epsilon);
    expect((await model.sweep(digit, { epsilons: [0.1], label: 3 })).smallestEpsilon).toBe(0);
  });
});

describe("transfer", () => {
  test("the attack is the source's and the verdict the judge's", async () => {
    const options = { method: "mifgsm", epsilon: 0.25 } as const;
    const verdicts = new Set<boolean>();
    for (const { image, label } of digits.slice(0, 20)) {
      const { attack, before, after, success } = await transfer(model, digitModel, image, { ...options, label });
      expect(attack).toEqual(await model.attack(image, { ...options, label }));
      expect([before, after]).toEqual([await digitModel.classify(image), await digitModel.classify(attack.image)]);
      expect(success).toBe(after.index !== label);
      verdicts.add(success);
    }
    expect(verdicts.size).toBe(2);
  });

  test("classes are matched by name", async () => {
    const renamed = await load(modelFile(5, ...NETWORK), { labels: ["b", "a", "c", "d", "e"] });
    const run = (target: string) => transfer(tiny, renamed, picture(), { method: "pgd", epsilon: 0.3, target });
    expect(await run("a")).toMatchObject({ attack: { success: true }, success: false, after: { label: "b" } });
    expect(await run("c")).toMatchObject({ success: true });
    await expect(transfer(tiny, model, picture(), { epsilon: 0.1, target: "a" })).rejects.toThrow(
      /no class called "a"/,
    );
    renamed.dispose();
  });
});
