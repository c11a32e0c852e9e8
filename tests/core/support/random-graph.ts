import { product } from "./numbers.ts";
import type { Piece, PieceWriter } from "./probe.ts";
import { Random } from "./random.ts";

/** Always of four axes. */
interface Tensor {
  name: string;
  dims: number[];
}

/** `earlier` lets a step branch and merge. */
type Step = (onnx: PieceWriter, x: Tensor, earlier: Tensor[]) => Tensor;

const withExtent = (dims: number[], axis: number, extent: number) =>
  dims.map((old, at) => (at === axis ? extent : old));
const divisors = (count: number) => Array.from({ length: count }, (_, i) => i + 1).filter((d) => count % d === 0);
const anyAxis = ({ random }: PieceWriter) => random.integer(1, 3);

/** Attributes of a window that fits, and the extents of its result. */
function slide({ random }: PieceWriter, dims: number[]) {
  const kernel_shape = [2, 3].map((axis) => random.integer(1, Math.min(dims[axis]!, 3)));
  const strides = [random.pick([1, 1, 2]), random.pick([1, 1, 2])];
  const pads = [0, 1, 0, 1].map((axis) => random.integer(0, kernel_shape[axis]! - 1));
  const room = (axis: number) => dims[axis + 2]! + pads[axis]! + pads[axis + 2]! - kernel_shape[axis]!;
  return {
    window: { kernel_shape, strides, pads },
    extents: strides.map((step, axis) => Math.floor(room(axis) / step) + 1),
  };
}

const conv: Step = (onnx, { name, dims }) => {
  const { window, extents } = slide(onnx, dims);
  const group = onnx.random.pick([1, ...divisors(dims[1]!)]);
  const shape = [group * onnx.random.integer(1, group > 1 ? 2 : 9), dims[1]! / group, ...window.kernel_shape];
  const scale = 2 * product(shape.slice(1)) ** -0.5;
  const operands = [name, onnx.weights(shape, -scale, scale), onnx.weights([shape[0]!], -0.3, 0.3)];
  return { name: onnx.node("Conv", operands, { ...window, group }), dims: [1, shape[0]!, ...extents] };
};

const pool: Step = (onnx, { name, dims }) => {
  const { window, extents } = slide(onnx, dims);
  return {
    name: onnx.node(onnx.random.pick(["MaxPool", "AveragePool"]), [name], window),
    dims: [1, dims[1]!, ...extents],
  };
};

const activation: Step = (onnx, { name, dims }) => {
  const op = onnx.random.pick(["Relu", "Relu", "Clip", "Sigmoid", "Tanh", "HardSwish", "LeakyRelu", "Elu", "Erf"]);
  return { name: op === "Clip" ? onnx.clip(name, 0.7) : onnx.node(op, [name]), dims };
};

const batchNorm: Step = (onnx, { name, dims }) => {
  const parameters = [-1, -1, -1, 0.5].map((low) => onnx.weights([dims[1]!], low, 1));
  return { name: onnx.node("BatchNormalization", [name, ...parameters]), dims };
};

const withConstant: Step = (onnx, { name, dims }) => {
  const shape = dims.map((extent) => onnx.random.pick([1, 1, extent])).slice(onnx.random.integer(0, 1));
  const operands = [name, onnx.weights(shape)];
  if (onnx.random.integer(0, 1)) operands.reverse();
  return { name: onnx.node(onnx.random.pick(["Add", "Sub", "Mul"]), operands), dims };
};

const merge: Step = (onnx, x, earlier) => {
  const fits = ({ dims }: Tensor) => dims.every((extent, axis) => [1, extent].includes(x.dims[axis]!) || extent === 1);
  const other = onnx.random.pick(earlier.filter(fits));
  const dims = x.dims.map((extent, axis) => Math.max(extent, other.dims[axis]!));
  return { name: onnx.node(onnx.random.pick(["Add", "Mul"]), [other.name, x.name]), dims };
};

const concat: Step = (onnx, x, earlier) => {
  const axis = anyAxis(onnx);
  const other = onnx.random.pick(
    earlier.filter(({ dims }) => `${withExtent(dims, axis, x.dims[axis]!)}` === `${x.dims}`),
  );
  const dims = withExtent(x.dims, axis, x.dims[axis]! + other.dims[axis]!);
  return { name: onnx.node("Concat", [x.name, other.name], { axis }), dims };
};

const slice: Step = (onnx, { name, dims }) => {
  const axis = anyAxis(onnx);
  const [start, step] = [onnx.random.integer(0, dims[axis]! - 1), onnx.random.pick([1, 1, 2, -1, -2])];
  const count = Math.ceil((step > 0 ? dims[axis]! - start : start + 1) / Math.abs(step));
  const bounds = [start, 999 * step, axis, step].map((value) => onnx.integers(value));
  return { name: onnx.node("Slice", [name, ...bounds]), dims: withExtent(dims, axis, count) };
};

const pad: Step = (onnx, { name, dims }) => {
  const pads = [0, 1, 2, 3, 0, 1, 2, 3].map((axis) => (axis === 0 ? 0 : onnx.random.pick([0, 0, 1])));
  const padded = dims.map((extent, axis) => extent + pads[axis]! + pads[axis + 4]!);
  return { name: onnx.node("Pad", [name, onnx.integers(...pads)]), dims: padded };
};

const transpose: Step = (onnx, { name, dims }) => {
  const perm = [0, ...Array.from(onnx.random.pick(["132", "213", "231", "312", "321"]), Number)];
  return { name: onnx.node("Transpose", [name], { perm }), dims: perm.map((axis) => dims[axis]!) };
};

const reshape: Step = (onnx, { name, dims }) => {
  const channels = onnx.random.pick(divisors(product(dims)));
  const height = onnx.random.pick(divisors(product(dims) / channels));
  const shape = [1, channels, height, product(dims) / channels / height];
  return { name: onnx.reshape(name, ...shape), dims: shape };
};

const shuffle: Step = (onnx, { name, dims }) => {
  const grouped = onnx.reshape(name, 1, onnx.random.pick(divisors(dims[1]!)), -1, ...dims.slice(2));
  return { name: onnx.reshape(onnx.node("Transpose", [grouped], { perm: [0, 2, 1, 3, 4] }), ...dims), dims };
};

const reduce: Step = (onnx, { name, dims }) => {
  const axes = onnx.random.pick([[1], [2], [3], [2, 3], [1, 3]]);
  const kept = dims.map((extent, axis) => (axes.includes(axis) ? 1 : extent));
  return { name: onnx.node(onnx.random.pick(["ReduceMean", "ReduceMax"]), [name], { axes }), dims: kept };
};

const normalise: Step = (onnx, { name, dims }) => {
  if (onnx.random.integer(0, 1)) return { name: onnx.node("Softmax", [name], { axis: anyAxis(onnx) }), dims };
  const parameters = [onnx.weights([dims[3]!]), onnx.weights([dims[3]!])];
  return { name: onnx.node("LayerNormalization", [name, ...parameters], { epsilon: 0.1 }), dims };
};

const dense: Step = (onnx, { name, dims }) => {
  const [inputs, outputs] = [dims[3]!, onnx.random.integer(1, 6)];
  const weights = onnx.weights([inputs, outputs], -(inputs ** -0.5), inputs ** -0.5);
  return { name: onnx.node("MatMul", [name, weights]), dims: withExtent(dims, 3, outputs) };
};

const ARITHMETIC = [conv, conv, conv, pool, activation, activation, batchNorm, withConstant, merge, merge, reduce];
const STEPS = [...ARITHMETIC, normalise, dense, concat, slice, pad, transpose, reshape, shuffle];

/** A graph of `length` steps with branches, whose result holds its last tensor and one from the middle. */
export function randomGraph(seed: number, length: number): Piece {
  const random = new Random(seed + 1);
  const dims = [1, random.integer(1, 6), random.integer(1, 5), random.integer(1, 5)];
  const build: Piece["build"] = (onnx, name) => {
    const tensors = [{ name, dims }];
    while (tensors.length <= length) {
      const x = onnx.random.integer(0, 4) > 0 ? tensors.at(-1)! : onnx.random.pick(tensors);
      const result = onnx.random.pick(STEPS)(onnx, x, tensors);
      if (product(result.dims) <= 1000) tensors.push(result);
    }
    const rows = [tensors.at(-1)!, onnx.random.pick(tensors)].map((tensor) => onnx.node("Flatten", [tensor.name]));
    return onnx.node("Concat", rows, { axis: 1 });
  };
  return { dims, build, seed, channelsLast: seed % 2 === 0 };
}
