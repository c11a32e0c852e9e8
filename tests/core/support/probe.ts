// Turns any piece of ONNX into a classifier, so that the public API can show its values and its gradient.
import { loadModel, type Model } from "fgsm-wasm";
import * as ort from "onnxruntime-web";
import { OnnxWriter } from "../../support/onnx.ts";
import { product, relativeError } from "./numbers.ts";
import { Random } from "./random.ts";

ort.env.wasm.numThreads = 1;
ort.env.logLevel = "error";

/** A writer that can make up weights. */
export class PieceWriter extends OnnxWriter {
  readonly random: Random;

  constructor(seed = 0) {
    super();
    this.random = new Random(seed);
  }

  weights(dims: number[], low = -1, high = 1): string {
    return this.constant(this.random.floats(product(dims), low, high), dims);
  }
}

export interface Piece {
  /** Of the tensor that `build` receives, whose elements lie in (−1, 1). */
  dims: number[];
  build(onnx: PieceWriter, x: string): string;
  opset?: number;
  seed?: number;
  /** Hands the tensor over as a convolution would, with axis 1 innermost. */
  channelsLast?: boolean;
}

/** `finish` receives the piece's result as one row. */
function fileOf(piece: Piece, finish: (onnx: PieceWriter, row: string) => string): Uint8Array {
  const { dims, opset, seed, channelsLast } = piece;
  const onnx = new PieceWriter(seed);
  const signed = onnx.node("Sub", [onnx.node("Add", ["image", "image"]), onnx.scalar(1)]);
  const perm = [0, dims.length - 1, ...dims.slice(2).map((_, axis) => axis + 1)];
  const x =
    channelsLast && dims.length > 2
      ? onnx.node("Transpose", [onnx.reshape(signed, dims[0]!, ...dims.slice(2), dims[1]!)], { perm })
      : onnx.reshape(signed, ...dims);
  const scores = finish(onnx, onnx.reshape(piece.build(onnx, x), 1, -1));
  return onnx.encode({ image: [1, 1, 1, product(dims)] }, { [scores]: [1, "classes"] }, { opset });
}

const imageOf = (data: Float32Array) => ({ data, width: data.length, height: 1 });
const pixelsFor = ({ dims, seed = 0 }: Piece) => new Random(seed + 1000).floats(product(dims), 0.05, 0.95);

async function using<Result>(file: Uint8Array, use: (model: Model) => Promise<Result>): Promise<Result> {
  const model = await loadModel(file, { normalize: "none" });
  try {
    return await use(model);
  } finally {
    model.dispose();
  }
}

/** The product keeps a last Sigmoid or Softmax from being taken off. */
const valuesFile = (piece: Piece) => fileOf(piece, (onnx, row) => onnx.node("Mul", [row, onnx.scalar(1)]));

export const valuesOf = (piece: Piece): Promise<Float32Array> =>
  using(valuesFile(piece), async (model) => (await model.classify(imageOf(pixelsFor(piece)))).logits);

export async function onnxruntimeValuesOf(piece: Piece): Promise<Float32Array> {
  const session = await ort.InferenceSession.create(valuesFile(piece), {
    graphOptimizationLevel: "disabled",
    logSeverityLevel: 3,
  });
  const pixels = pixelsFor(piece);
  const outputs = await session.run({ image: new ort.Tensor(pixels, [1, 1, 1, pixels.length]) });
  await session.release();
  return Object.values(outputs)[0]!.data as Float32Array;
}

type Score = (pixels: Float32Array) => Promise<number>;

/** Gives `use` a random weighted sum of the piece's `count` values, and the core's gradient of that sum. */
function withGradient(
  piece: Piece,
  count: number,
  use: (score: Score, pixels: Float32Array, gradient: Float32Array) => Promise<number>,
): Promise<number> {
  const scale = count ** -0.5;
  const file = fileOf(piece, (onnx, row) => onnx.node("MatMul", [row, onnx.weights([count, 1], -scale, scale)]));
  return using(file, async (model) => {
    const score: Score = async (pixels) => (await model.classify(imageOf(pixels))).logits[0]!;
    const pixels = pixelsFor(piece);
    const logit = await score(pixels);
    // Binary cross-entropy's slope is sigmoid(logit) − label, which for the losing class is far from 0.
    const label = logit > 0 ? 0 : 1;
    const slope = 1 / (1 + Math.exp(-logit)) - label;
    const { data } = await model.gradient(imageOf(pixels), { label });
    return use(
      score,
      pixels,
      data.map((value) => value / slope),
    );
  });
}

/** The gradient's relative L2 error against finite differences in every pixel. */
export const gradientError = (piece: Piece, count: number): Promise<number> =>
  withGradient(piece, count, async (score, pixels, gradient) => {
    const step = 2 ** -9;
    const here = await score(pixels);
    const differences: number[] = [];
    for (const [index, claimed] of gradient.entries()) {
      const moved = (by: number) => score(pixels.map((pixel, at) => (at === index ? pixel + by : pixel)));
      const [left, right] = [(here - (await moved(-step))) / step, ((await moved(step)) - here) / step];
      // Beside a kink, as in ReLU, only the difference on the other side is right.
      const candidates = [(left + right) / 2, left, right];
      differences.push(candidates.sort((a, b) => Math.abs(a - claimed) - Math.abs(b - claimed))[0]!);
    }
    // The floor allows for float32's rounding of the score, where the gradient is all but zero.
    return relativeError(gradient, differences, 0.05 * Math.abs(here) + 1e-3);
  });

/** The same along a few random directions. For a linear piece a long step is exact, so this is quick and sharp. */
export const linearGradientError = (piece: Piece, count: number): Promise<number> =>
  withGradient(piece, count, async (score, pixels, gradient) => {
    const random = new Random(7);
    const [claimed, differences]: [number[], number[]] = [[], []];
    for (let direction = 0; direction < 6; direction++) {
      const other = random.floats(pixels.length, 0, 1);
      claimed.push(gradient.reduce((sum, slope, index) => sum + slope * (other[index]! - pixels[index]!), 0));
      differences.push((await score(other)) - (await score(pixels)));
    }
    return relativeError(claimed, differences, 1e-2);
  });
