import { afterAll, describe, expect, test } from "vitest";
import { CASES, DIGIT_SIZE, KEPT_IMAGES, mismatches, readFloats, runCase, scores } from "./oracle/comparison.ts";
import { loadSmallModel } from "./oracle/small-model.ts";

const DIGITS = 200;
const model = await loadSmallModel();
const keptImages = await readFloats(new URL("oracle/attacks.f32", import.meta.url));
afterAll(() => model.dispose());

describe.each(CASES.filter(({ by }) => by === "values"))("$name", (testCase) => {
  test(`gives the pixels of ${testCase.oracle}`, async () => {
    const start = CASES.indexOf(testCase) * KEPT_IMAGES * DIGIT_SIZE;
    const results = await runCase(model, testCase, KEPT_IMAGES);
    expect(mismatches(results, keptImages.subarray(start))).toEqual(Array(KEPT_IMAGES).fill(0));
  });

  test("fools the same digits", async () => {
    const results = await runCase(model, testCase, DIGITS);
    expect(results.map(({ success }) => Number(success)).join("")).toBe(testCase.fooled.slice(0, DIGITS));
  });
});

test.each(CASES.filter(({ by }) => by !== "values"))("$name is as strong as $oracle", async (testCase) => {
  const { ourRate, theirRate, ourMedian, theirMedian } = scores(testCase, await runCase(model, testCase, DIGITS));
  expect(ourRate).toBeGreaterThanOrEqual(theirRate - 1);
  if (ourMedian !== undefined) expect(ourMedian).toBeLessThanOrEqual(1.05 * theirMedian);
});
