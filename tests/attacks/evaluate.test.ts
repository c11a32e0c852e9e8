import type { EvaluateProgress, Method } from "fgsm-wasm";
import { expect, test } from "vitest";
import { loadSmallModel } from "./oracle/small-model.ts";
import { testDigits } from "./support/images.ts";
import { apply, forThisFile, load, modelFile, NETWORK, picture } from "./support/models.ts";

const model = await forThisFile(loadSmallModel());
const digits = (await testDigits()).slice(0, 120);

/** Per digit, from single attacks. */
async function survivals(method: Method, epsilon: number, more = {}): Promise<boolean[]> {
  const attacks = digits.map(({ image, label }) => model.attack(image, { method, epsilon, label, ...more }));
  return (await Promise.all(attacks)).map(({ before, label, success }) => before.index === label && !success);
}
const count = (flags: boolean[]) => flags.filter(Boolean).length;

test.each<[Method, object]>([
  ["fgsm", {}],
  ["pgd", { steps: 5, seed: 3 }],
  ["deepfool", { norm: "linf", steps: 5 }],
  ["ifgsm", { defence: { type: "bit-depth", bits: 2 }, adaptive: false }],
])("%s with %j counts the digits that are right before and after the attack", async (method, more) => {
  const epsilons = [0.15, 0, 0.05];
  const rows = await model.evaluate(digits, { method, epsilons, ...more });
  for (const [index, epsilon] of epsilons.entries()) {
    const correct = count(await survivals(method, epsilon, more));
    expect(rows[index]).toMatchObject({ epsilon, correct, total: 120, accuracy: correct / 120, maskedGradient: false });
  }
  expect(rows[0]!.correct).toBeLessThan(rows[1]!.correct);
});

test("a misclassified example never counts", async () => {
  const mislabelled = digits.map(({ image, label }) => ({ image, label: String((label + 5) % 10) })).slice(0, 20);
  expect((await model.evaluate(mislabelled, { epsilons: [0, 0.3] })).map(({ correct }) => correct)).toEqual([0, 0]);
});

test("the worst case counts a digit only if it survives every attack", async () => {
  const [fgsm, square] = [await survivals("fgsm", 0.08), await survivals("square", 0.08, { steps: 400 })];
  const [row] = await model.evaluate(digits, { method: ["fgsm", { method: "square", steps: 400 }], epsilons: [0.08] });
  expect(row!.attacks).toEqual([
    { method: "fgsm", correct: count(fgsm) },
    { method: "square", correct: count(square) },
  ]);
  expect(row!.correct).toBe(count(fgsm.map((survived, index) => survived && square[index]!)));
  expect(row!.correct).toBeLessThan(Math.min(count(fgsm), count(square)));
});

test("a masked gradient shows as zero gradients and as a win for square", async () => {
  // A ramp so steep that no level lies on it: each value becomes 0 or 1.
  const threshold = [apply("Sub", 0.5), apply("Mul", 1e4), apply("HardSigmoid")];
  const masked = await load(modelFile(5, ...threshold, ...NETWORK));
  const pictures = Array.from({ length: 10 }, (_, seed) => picture(seed));
  const examples = await Promise.all(
    pictures.map(async (image) => ({ image, label: (await masked.classify(image)).index })),
  );
  const [row] = await masked.evaluate(examples, { method: ["ifgsm", "square"], epsilons: [0.2] });
  expect(row).toMatchObject({ correct: 0, zeroGradients: 10, maskedGradient: true, attacks: [{ correct: 10 }, {}] });
  expect(row!.warnings).toEqual([expect.stringMatching(/zero everywhere for 10/), expect.stringMatching(/"square"/)]);
  masked.dispose();
});

test("examples are read one at a time, and their source may use the model", async () => {
  const shared = { ...digits[0]!.image, data: new Uint8Array(784) };
  async function* stream() {
    for (const { image, label } of digits) {
      await model.classify(image);
      shared.data.set(image.data);
      yield { image: shared, label };
    }
  }
  expect(await model.evaluate(stream(), { epsilons: [0.1] })).toEqual(
    await model.evaluate(digits, { epsilons: [0.1] }),
  );
});

test("progress rises and ends with the result", async () => {
  const reports: EvaluateProgress[] = [];
  const results = await model.evaluate(digits, { epsilons: [0.1], onProgress: (report) => reports.push(report) });
  expect(reports[0]).toMatchObject({ done: 1, total: 120, results: [{ total: 1 }] });
  expect(reports.at(-1)).toEqual({ done: 120, total: 120, results });
  expect(reports.every(({ done }, index) => index === 0 || done > reports[index - 1]!.done)).toBe(true);
});

test("no examples give zeros, and an epsilon under one level is pointed out", async () => {
  expect(await model.evaluate([], { epsilons: [0.1] })).toMatchObject([{ correct: 0, total: 0, accuracy: 0 }]);
  const [row] = await model.evaluate(digits, { epsilons: [0.001] });
  expect(row!.warnings).toEqual([expect.stringMatching(/nothing can change/)]);
});

test.each<[unknown, object, RegExp]>([
  [digits[0], {}, /examples: expected an array or iterable/],
  [[digits[0], { image: digits[0]!.image }], {}, /examples\[1\]: label/],
  [[null], {}, /examples\[0\]: example: expected an object/],
  [[], { epsilons: [0.1, 8] }, /epsilons\[1\].*8\/255/],
  [[], { epsilons: 0.1 }, /epsilons: expected a list/],
  [[], { method: [] }, /at least one method/],
  [[], { method: ["pgd", "cw"] }, /one norm, got pgd under linf, cw under l2/],
  [[], { target: 1 }, /target: expected none/],
])("bad input %# is refused with the cause", async (examples, options, message) => {
  await expect(model.evaluate(examples as never, { epsilons: [0.1], ...options })).rejects.toThrow(message);
});
