// The core has a kernel for each kind of convolution, in each direction. Every kind gets odd sizes and paddings.
import fc from "fast-check";
import { expect, test } from "vitest";
import { relativeError } from "./support/numbers.ts";
import { gradientError, linearGradientError, onnxruntimeValuesOf, type Piece, valuesOf } from "./support/probe.ts";

const between = (min: number, max: number) => fc.noBias(fc.integer({ min, max }));
const pair = (min: number, max: number) => fc.tuple(between(min, max), between(min, max));
const square = (...sides: number[]) => fc.constantFrom(...sides).map((side): [number, number] => [side, side]);
const pads = (max: number) => fc.array(between(0, max), { minLength: 4, maxLength: 4 });

/** Channels are per group. `spare` is how much larger the padded image is than the window. */
const ANY = {
  groups: between(1, 1),
  inputs: between(4, 19),
  outputs: between(1, 19),
  kernel: pair(1, 4),
  strides: square(1),
  dilations: square(1),
  pads: pads(3),
  spare: pair(0, 12),
  bias: fc.boolean(),
  seed: fc.nat(),
};

const DEPTHWISE = { groups: between(2, 37), inputs: between(1, 1), outputs: between(1, 1) };
const WIDE = { inputs: between(16, 43), outputs: between(16, 43), kernel: square(3) };

const KINDS: Record<string, Partial<typeof ANY>> = {
  "1×1": { kernel: square(1), pads: pads(0), inputs: between(1, 70), outputs: between(1, 70) },
  "1×1 padded or strided": { kernel: square(1), strides: pair(1, 3) },
  "1×1 on one pixel": {
    kernel: square(1),
    pads: pads(0),
    spare: square(0),
    inputs: between(1, 600),
    outputs: between(1, 99),
  },
  general: {},
  strided: { strides: pair(1, 4) },
  dilated: { dilations: pair(1, 3), strides: pair(1, 2) },
  "first-layer": {
    inputs: between(1, 3),
    outputs: between(1, 40),
    kernel: square(3, 4, 5, 7),
    strides: square(1, 2, 4),
  },
  grouped: { groups: between(2, 5), inputs: between(2, 9), outputs: between(1, 9), strides: pair(1, 2) },
  "depthwise 3×3, 5×5 and 7×7": { ...DEPTHWISE, kernel: square(3, 5, 7), strides: square(1, 2) },
  "depthwise of any window": { ...DEPTHWISE, strides: pair(1, 3), dilations: pair(1, 2) },
  "depthwise with a multiplier": { ...DEPTHWISE, outputs: between(2, 4), strides: pair(1, 2) },
  "wide 3×3 (Winograd)": { ...WIDE, spare: pair(0, 21) },
  "wide 5×5 (Winograd)": { ...WIDE, kernel: square(5), spare: pair(8, 21) },
  "wide 3×3 in groups": { ...WIDE, groups: between(2, 3) },
  "wide 3×3 on a large image": { ...WIDE, pads: pads(1), spare: pair(30, 45) },
};

type Geometry = { [Key in keyof typeof ANY]: (typeof ANY)[Key] extends fc.Arbitrary<infer Value> ? Value : never };

function convolution({
  groups,
  inputs,
  outputs,
  kernel,
  strides,
  dilations,
  pads,
  spare,
  bias,
  seed,
}: Geometry): Piece {
  const extents = kernel.map((taps, axis) =>
    Math.max((taps - 1) * dilations[axis]! + 1 + spare[axis]! - pads[axis]! - pads[axis + 2]!, 1),
  );
  const scale = (inputs * kernel[0] * kernel[1]) ** -0.5;
  return {
    dims: [1, groups * inputs, ...extents],
    seed,
    channelsLast: true,
    build(onnx, x) {
      const weights = onnx.weights([groups * outputs, inputs, ...kernel], -scale, scale);
      const operands = bias ? [x, weights, onnx.weights([groups * outputs])] : [x, weights];
      return onnx.node("Conv", operands, { group: groups, strides, dilations, pads });
    },
  };
}

test.each(Object.entries(KINDS))("%s convolutions are right in both directions", async (kind, overrides) => {
  const property = fc.asyncProperty(fc.record({ ...ANY, ...overrides }), async (geometry) => {
    const piece = convolution(geometry);
    const expected = await onnxruntimeValuesOf(piece);
    expect(relativeError(await valuesOf(piece), expected, 1e-3)).toBeLessThan(2e-5);
    expect(await linearGradientError(piece, expected.length)).toBeLessThan(1e-4);
  });
  const numRuns = (kind.includes("large") ? 3 : 20) * Number(process.env.FGSM_PROPERTY_SCALE ?? 1);
  await fc.assert(property, { seed: 1, numRuns });
});

test.each(Object.entries(KINDS).filter(([kind]) => !kind.includes("large") && !kind.includes("one pixel")))(
  "%s convolutions are right with a residual, a clamp and a gate fused behind them",
  async (_, overrides) => {
    const property = fc.asyncProperty(fc.record({ ...ANY, ...overrides, spare: pair(0, 4) }), async (geometry) => {
      const plain = convolution(geometry);
      const build: Piece["build"] = (onnx, x) => {
        const sum = onnx.node("Add", [onnx.node("Relu", [plain.build(onnx, x)]), plain.build(onnx, x)]);
        return onnx.node("Mul", [onnx.clip(sum, 0.8), onnx.node("Sigmoid", [sum])]);
      };
      const expected = await onnxruntimeValuesOf({ ...plain, build });
      expect(relativeError(await valuesOf({ ...plain, build }), expected, 1e-3)).toBeLessThan(2e-5);
      expect(await gradientError({ ...plain, build }, expected.length)).toBeLessThan(1e-2);
    });
    await fc.assert(property, { seed: 2, numRuns: 2, endOnFailure: true });
  },
);

test.each(["SAME_UPPER", "SAME_LOWER", "VALID"])("auto_pad %s pads as onnxruntime does", async (padding) => {
  const property = fc.asyncProperty(pair(4, 9), pair(1, 4), pair(1, 3), async (extents, kernel, strides) => {
    const piece: Piece = {
      dims: [1, 2, ...extents],
      build: (onnx, x) => onnx.node("Conv", [x, onnx.weights([3, 2, ...kernel])], { strides, auto_pad: padding }),
    };
    expect(relativeError(await valuesOf(piece), await onnxruntimeValuesOf(piece))).toBeLessThan(1e-5);
  });
  await fc.assert(property, { seed: 3, numRuns: 10 });
});
