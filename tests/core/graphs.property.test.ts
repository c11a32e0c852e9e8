import fc from "fast-check";
import { expect, test } from "vitest";
import { relativeError } from "./support/numbers.ts";
import { gradientError, onnxruntimeValuesOf, valuesOf } from "./support/probe.ts";
import { randomGraph } from "./support/random-graph.ts";

test("random graphs give onnxruntime's values and the gradient of finite differences", async () => {
  const seeds = fc.noShrink(fc.noBias(fc.nat()));
  const property = fc.asyncProperty(seeds, fc.noBias(fc.integer({ min: 1, max: 14 })), async (seed, length) => {
    const piece = randomGraph(seed, length);
    const expected = await onnxruntimeValuesOf(piece);
    expect(relativeError(await valuesOf(piece), expected, 1e-2)).toBeLessThan(1e-4);
    expect(await gradientError(piece, expected.length)).toBeLessThan(1e-2);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 * Number(process.env.FGSM_PROPERTY_SCALE ?? 1) });
});
