import * as main from "fgsm-wasm";
import mnist from "fgsm-wasm/models/mnist";
import * as worker from "fgsm-wasm/worker";
import { describe, expect, test } from "vitest";
import { testDigits } from "./support/images.ts";
import { forThisFile, METHODS } from "./support/models.ts";

const local = await forThisFile(main.loadModel(mnist));
const remote = await forThisFile(worker.loadModel(mnist));
const digits = await testDigits();
const digit = digits[0]!.image;
/** Hours of work, unless it is stopped. */
const ENDLESS = { method: "pgd", epsilon: 1 / 255, steps: 1_000_000, restarts: 1000 } as const;

describe.each([
  ["on this thread", local],
  ["in a worker", remote],
])("%s", (_, model) => {
  test("a timer's abort stops an attack and an evaluation, and leaves the model usable", async () => {
    const expected = await model.attack(digit, { epsilon: 0.1 });
    const stopped = { name: "TimeoutError" };
    await expect(model.attack(digit, { ...ENDLESS, signal: AbortSignal.timeout(50) })).rejects.toMatchObject(stopped);
    const options = { ...ENDLESS, epsilons: [1 / 255], signal: AbortSignal.timeout(50) };
    await expect(model.evaluate(digits, options)).rejects.toMatchObject(stopped);
    expect(await model.attack(digit, { epsilon: 0.1 })).toEqual(expected);
  });

  test("overlapping calls give the results of calls in turn", async () => {
    const calls = [
      ...METHODS.map((method, i) => () => model.attack(digits[i]!.image, { method, epsilon: 0.1, steps: 40 })),
      () => model.evaluate(digits.slice(0, 30), { method: "pgd", epsilons: [0.1] }),
      () => model.sweep(digit, { epsilons: [0.1, 0.2] }),
    ];
    const inTurn: unknown[] = [];
    for (const call of calls) inTurn.push(await call());
    expect(await Promise.all(calls.map((call) => call()))).toEqual(inTurn);
  });
});

test("an abort from onStep takes effect before the next step", async () => {
  const controller = new AbortController();
  let last = 0;
  const onStep = ({ step }: main.AttackStep) => {
    last = step;
    if (step === 3) controller.abort("enough");
  };
  await expect(local.attack(digit, { ...ENDLESS, onStep, signal: controller.signal })).rejects.toBe("enough");
  expect(last).toBe(3);
});

test("an aborted signal starts nothing", async () => {
  const options = { epsilon: 0.1, epsilons: [0.1], signal: AbortSignal.abort("late") };
  await expect(local.attack(digit, options)).rejects.toBe("late");
  await expect(local.sweep(digit, options)).rejects.toBe("late");
  await expect(local.evaluate([], options)).rejects.toBe("late");
});

test("an error in onStep rejects the call, and the model goes on", async () => {
  const onStep = () => {
    throw new RangeError("mine");
  };
  await expect(local.attack(digit, { ...ENDLESS, onStep })).rejects.toThrow(RangeError);
  expect((await local.classify(digit)).index).toBe(7);
});

test("dispose stops a running attack", async () => {
  const model = await main.loadModel(mnist);
  const attack = model.attack(digit, { ...ENDLESS, onStep: () => model.dispose() });
  await expect(attack).rejects.toMatchObject({ code: "disposed" });
});

test.each<[object, RegExp]>([
  [{ epsilon: 8 }, /write 8\/255/],
  [{ epsilon: -0.1 }, /epsilon: expected a number from 0 to 1, got -0.1/],
  [{ epsilon: Number.NaN }, /epsilon.*got NaN/],
  [{ epsilon: "0.1" }, /epsilon.*got "0.1"/],
  [{ epsilon: Infinity, norm: "l2" }, /epsilon.*got Infinity/],
  [{ epsilon: undefined }, /"fgsm" needs a bound/],
  [{ method: "bim" }, /method: expected one of "fgsm", "ifgsm"/],
  [{ method: "toString" }, /method: expected one of/],
  [{ norm: "l1" }, /norm: expected one of "linf", "l2"/],
  [{ steps: 0 }, /steps: expected a number from 1/],
  [{ steps: 2.5 }, /steps: expected a whole number/],
  [{ steps: 1e9 }, /steps.*1000000/],
  [{ stepSize: 2 }, /stepSize.*write 2\/255/],
  [{ restarts: -1 }, /restarts/],
  [{ seed: 0.5 }, /seed/],
  [{ label: 10 }, /label.*from 0 to 9/],
  [{ target: "cat" }, /target.*got "cat"/],
  [{ mask: [1, 0] }, /mask.*28 × 28.*got 2 values/],
  [{ mask: "all" }, /mask: expected an array/],
  [{ mask: Array(784).fill(Number.NaN) }, /mask\[0\]/],
  [{ resolution: "full" }, /resolution/],
  [{ defence: "jpeg" }, /defence: expected an object such as/],
  [{ defence: { type: "crop" } }, /defence.type: expected one of "jpeg"/],
  [{ defence: { type: "jpeg", quality: 0.75 } }, /defence.quality/],
  [{ defence: { type: "median", size: 4 } }, /defence.size: expected one of 3, 5, 7/],
  [{ reuse: {} }, /reuse.*details: true/],
  [{ onStep: true }, /onStep: expected a function/],
])("the options %j are refused with the cause", async (options, message) => {
  const failure = { name: "FgsmError", code: "invalid-option", message: expect.stringMatching(message) };
  await expect(local.attack(digit, { epsilon: 0.1, ...options })).rejects.toMatchObject(failure);
});

test("an option that has no effect is named in the warnings", async () => {
  const { warnings } = await local.attack(digit, { epsilon: 0.1, steps: 10, alpha: 0.01 } as main.AttackOptions);
  expect(warnings).toEqual([expect.stringMatching(/no option "alpha"/), expect.stringMatching(/takes one step/)]);
  const options = { epsilons: [0.1], methods: ["pgd"] };
  const ignored = { warnings: [expect.stringMatching(/no option "methods"/)] };
  expect(await local.sweep(digit, options)).toMatchObject(ignored);
  expect(await local.evaluate([], options)).toMatchObject([ignored]);
});
