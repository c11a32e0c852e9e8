// Reorders images and weights for the peers' layouts.
import type { Weights } from "./network.ts";

/** Treats `values` as a stack of `rows` × `columns` matrices and transposes each. */
export function transpose(values: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let start = 0; start < values.length; start += rows * columns) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        result[start + column * rows + row] = values[start + row * columns + column]!;
      }
    }
  }
  return result;
}

export const interleave = (planes: Float32Array, channels: number) =>
  transpose(planes, channels, planes.length / channels);

/** Output channel, height, width, input channel. */
export const inputsLast = ({ dims, values }: Weights) => transpose(values, dims[1], dims[2] * dims[3]);

/** Height, width, input channel, output channel. */
export const outputsLast = (weights: Weights) => interleave(inputsLast(weights), weights.dims[0]);

/** The weights with which a convolution computes this one's input gradient: mirrored, inputs and outputs swapped. */
export function adjoint({ dims, values }: Weights, depthwise: boolean): Weights {
  const [outputs, inputs, height, width] = dims;
  const area = height * width;
  const mirrored = new Float32Array(values.length);
  for (let filter = 0; filter < outputs * inputs; filter++) {
    const swapped = (filter % inputs) * outputs + Math.floor(filter / inputs);
    for (let tap = 0; tap < area; tap++) mirrored[(swapped + 1) * area - 1 - tap] = values[filter * area + tap]!;
  }
  return { dims: depthwise ? dims : [inputs, outputs, height, width], values: mirrored, bias: new Float32Array() };
}
