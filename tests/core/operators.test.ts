import { expect, test } from "vitest";
import { relativeError } from "./support/numbers.ts";
import { CASES } from "./support/operator-cases.ts";
import { documented, SUPPORTED } from "./support/operator-table.ts";
import { gradientError, onnxruntimeValuesOf, type Piece, PieceWriter, valuesOf } from "./support/probe.ts";

test.each(CASES)("%s gives onnxruntime's values and the gradient of finite differences", async (_, plain) => {
  for (const piece of [plain, { ...plain, channelsLast: true }]) {
    const expected = await onnxruntimeValuesOf(piece);
    expect(relativeError(await valuesOf(piece), expected)).toBeLessThan(1e-5);
    expect(await gradientError(piece, expected.length)).toBeLessThan(2e-3);
  }
});

const erfc: Piece = { dims: [1, 20], build: (onnx, x) => onnx.node("Erfc", [x]) };

test("Erfc, which onnxruntime lacks, is 1 − Erf", async () => {
  const erf = await onnxruntimeValuesOf({ ...erfc, build: (onnx, x) => onnx.node("Erf", [x]) });
  expect(
    relativeError(
      await valuesOf(erfc),
      erf.map((value) => 1 - value),
    ),
  ).toBeLessThan(1e-5);
  expect(await gradientError(erfc, erf.length)).toBeLessThan(2e-3);
});

test("every supported operator has a case", () => {
  const onnx = new PieceWriter();
  for (const piece of [erfc, ...CASES.map(([, other]) => other)]) piece.build(onnx, "x");
  expect([...new Set(onnx.nodes.map((node) => node.opType))].sort()).toEqual([...SUPPORTED].sort());
});

test("the manual lists exactly the supported operators", () => {
  expect(documented().sort()).toEqual([...SUPPORTED].sort());
});
