import { type Image, type LoadOptions, loadModel, type Method, type Model } from "fgsm-wasm";
import { afterAll } from "vitest";
import { Seeded } from "../../bench/workloads/seeded.ts";
import { OnnxWriter } from "../../support/onnx.ts";

export const BOUNDED = ["fgsm", "ifgsm", "pgd", "mifgsm", "noise", "apgd", "square"] as const;
export const MINIMAL = ["deepfool", "cw", "jsma"] as const;
export const METHODS: readonly Method[] = [...BOUNDED, ...MINIMAL];
export const GRADIENT_METHODS = METHODS.filter((method) => method !== "noise" && method !== "square");

// 105 values, which is no multiple of the SIMD width.
export const WIDTH = 7;
export const HEIGHT = 5;
export const PIXELS = WIDTH * HEIGHT;
export const VALUES = 3 * PIXELS;

/** Disposes of a model when the test file ends. Call it at the file's top level. */
export async function forThisFile(loading: Promise<Model>): Promise<Model> {
  const model = await loading;
  afterAll(() => model.dispose());
  return model;
}

type Layer = (writer: OnnxWriter, x: string) => string;

/** An ONNX file that takes the picture as one row, in the order of an `Image`'s data. */
export function modelFile(outputs: number, ...layers: Layer[]): Uint8Array {
  const writer = new OnnxWriter();
  const row = writer.reshape(writer.node("Transpose", ["image"], { perm: [0, 2, 3, 1] }), 1, VALUES);
  const logits = layers.reduce((x, layer) => layer(writer, x), row);
  return writer.encode({ image: [1, 3, HEIGHT, WIDTH] }, { [logits]: [1, outputs] });
}

export const load = (file: Uint8Array, options?: LoadOptions) => loadModel(file, { normalize: "none", ...options });

export const apply =
  (operator: string, operand?: number): Layer =>
  (writer, x) =>
    writer.node(operator, operand === undefined ? [x] : [x, writer.scalar(operand)]);

/** `weights` has one row per output. */
export const dense =
  (weights: Float32Array, outputs: number): Layer =>
  (writer, x) =>
    writer.node("Gemm", [x, writer.constant(weights, [outputs, weights.length / outputs])], { transB: 1 });

const seeded = new Seeded();
export const LINEAR_WEIGHTS = seeded.uniform(VALUES, -1, 1);
/** Logistic regression around mid-grey, without its sigmoid. */
export const LINEAR = [apply("Sub", 0.5), dense(LINEAR_WEIGHTS, 1)];
/** Five classes behind a hidden layer. */
export const NETWORK = [
  apply("Sub", 0.5),
  dense(seeded.uniform(24 * VALUES, -0.5, 0.5), 24),
  apply("Relu"),
  dense(seeded.uniform(5 * 24, -1, 1), 5),
];

/** An 8-bit picture of random levels from `low` to `high`. */
export function picture(seed = 0, low = 0, high = 255, width = WIDTH, height = HEIGHT): Image {
  const random = new Seeded();
  random.uniform(1000 * (seed + 5), 0, 1);
  return { data: Uint8ClampedArray.from(random.uniform(3 * width * height, low, high)), width, height };
}
