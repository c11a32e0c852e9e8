// The core has a kernel for each kind of convolution, in each direction. Every kind gets odd sizes and paddings.
import fc from "fast-check";
import { expect, test } from "vitest";
import { product, relativeError } from "./support/numbers.ts";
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

const BEHIND_ZEROS: Record<string, Partial<typeof ANY>> = {
  "1×1": { ...KINDS["1×1"], inputs: between(20, 300), outputs: between(9, 300) },
  dense: { ...KINDS["1×1 on one pixel"], outputs: between(9, 600) },
  "strided 3×3": { ...WIDE, strides: square(2) },
  "first-layer": { ...KINDS["first-layer"], outputs: between(24, 70) },
};

test.each(Object.entries(BEHIND_ZEROS))("%s convolutions are right where many values are zero", async (_, kind) => {
  const kept = fc.constantFrom(0.02, 0.2, 0.5);
  const property = fc.asyncProperty(fc.record({ ...ANY, ...kind }), kept, async (geometry, share) => {
    const plain = convolution(geometry);
    const count = (await onnxruntimeValuesOf(plain)).length;
    // Fixed masks on both sides put zeros before the layer and before its gradient, and keep the piece linear.
    const build: Piece["build"] = (onnx, x) => {
      const masked = (values: string, dims: number[]) => {
        const mask = onnx.random.floats(product(dims), 0, 1).map((draw) => Number(draw < share));
        return onnx.node("Mul", [values, onnx.constant(mask, dims)]);
      };
      return masked(onnx.reshape(plain.build(onnx, masked(x, plain.dims)), 1, -1), [1, count]);
    };
    const piece = { ...plain, build };
    expect(relativeError(await valuesOf(piece), await onnxruntimeValuesOf(piece), 1e-3)).toBeLessThan(2e-5);
    expect(await linearGradientError(piece, count)).toBeLessThan(1e-4);
  });
  await fc.assert(property, { seed: 4, numRuns: 12 * Number(process.env.FGSM_PROPERTY_SCALE ?? 1) });
});

test("skipping zeros changes no bit of a clamped product", async () => {
  const [inputs, outputs, pixels] = [300, 43, 9];
  // The other pixels decide whether zeros are skipped. The first one is the same either way.
  const firstPixel = async (others: number) => {
    const build: Piece["build"] = (onnx, x) => {
      const mask = Float32Array.from({ length: inputs * pixels }, (_, at) => (at % pixels ? others : at % 2));
      const sparse = onnx.node("Mul", [x, onnx.constant(mask, [1, inputs, 1, pixels])]);
      return onnx.node("Relu", [onnx.node("Conv", [sparse, onnx.weights([outputs, inputs, 1, 1])])]);
    };
    const values = await valuesOf({ dims: [1, inputs, 1, pixels], build });
    return values.filter((_, at) => at % pixels === 0);
  };
  const dense = await firstPixel(1);
  expect(Math.max(...dense)).toBeGreaterThan(1);
  expect(await firstPixel(0)).toEqual(dense);
});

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
