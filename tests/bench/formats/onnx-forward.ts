// A network's forward pass in ONNX, spelled as PyTorch's exporter spells it.

import { type Attributes, OnnxWriter } from "../../support/onnx.ts";
import type { Activation, Layer, LayerOf, Network, Shape, Window } from "../workloads/network.ts";

/** The names of what the backward pass needs from the forward pass. */
export interface Trace {
  outputs: Map<Layer, string>;
  poolIndices: Map<Layer, string>;
  logits: string;
}

export const dimsOf = ({ channels, size }: Shape, batch = 1) => [batch, channels, size, size];

export const windowAttributes = ({ kernel, stride, before, after }: Window): Attributes => ({
  kernel_shape: [kernel, kernel],
  strides: [stride, stride],
  pads: [before, before, after, after],
});

export function matrixOf(onnx: OnnxWriter, { weights, channels }: LayerOf<"dense">): string {
  return onnx.constant(weights.values, [channels, weights.values.length / channels]);
}

const ACTIVATIONS: Record<Activation, (onnx: OnnxWriter, x: string) => string> = {
  none: (_, x) => x,
  relu: (onnx, x) => onnx.node("Relu", [x]),
  relu6: (onnx, x) => onnx.clip(x, 6),
  sigmoid: (onnx, x) => onnx.node("Sigmoid", [x]),
  silu: (onnx, x) => onnx.node("Mul", [x, onnx.node("Sigmoid", [x])]),
  hardSigmoid: (onnx, x) => onnx.node("HardSigmoid", [x], { alpha: 1 / 6 }),
  hardSwish: (onnx, x) => onnx.node("HardSwish", [x]),
};

function operation(onnx: OnnxWriter, layer: Layer, inputs: string[], poolIndices?: Map<Layer, string>): string {
  const x = inputs[0]!;
  const { channels, size } = layer;
  switch (layer.kind) {
    case "image":
      return x;
    case "conv": {
      const { values, dims, bias } = layer.weights;
      const attributes = { ...windowAttributes(layer.window), group: layer.groups };
      return onnx.node("Conv", [x, onnx.constant(values, dims), onnx.constant(bias)], attributes);
    }
    case "dense": {
      const operands = [onnx.node("Flatten", inputs), matrixOf(onnx, layer), onnx.constant(layer.weights.bias)];
      return onnx.node("Gemm", operands, { transB: 1 });
    }
    case "maxPool": {
      const outputs = onnx.nodeWithOutputs(poolIndices ? 2 : 1, "MaxPool", inputs, windowAttributes(layer.window));
      poolIndices?.set(layer, outputs[1]!);
      return outputs[0]!;
    }
    case "averagePool":
      return onnx.node("AveragePool", inputs, windowAttributes(layer.window));
    case "globalMean":
      return onnx.node("GlobalAveragePool", inputs);
    case "batchNorm": {
      const statistics = [new Float32Array(channels), new Float32Array(channels).fill(1)];
      const parameters = [layer.scale, layer.bias, ...statistics].map((values) => onnx.constant(values));
      return onnx.node("BatchNormalization", [x, ...parameters]);
    }
    case "add":
      return onnx.node("Add", inputs);
    case "multiply":
      return onnx.node("Mul", inputs);
    case "concat":
      return onnx.node("Concat", inputs, { axis: 1 });
    case "slice":
      return onnx.node("Slice", [x, ...[layer.start, layer.start + channels, 1].map((value) => onnx.integers(value))]);
    case "shuffle": {
      const halves = onnx.reshape(x, -1, 2, channels / 2, size, size);
      return onnx.reshape(onnx.node("Transpose", [halves], { perm: [0, 2, 1, 3, 4] }), ...dimsOf(layer, -1));
    }
  }
}

/** Appends the forward pass on `image`. Pooling indices cost time, so they are kept only for a backward pass. */
export function forward(onnx: OnnxWriter, network: Network, image: string, { keepIndices = false } = {}): Trace {
  const outputs = new Map<Layer, string>();
  const poolIndices = new Map<Layer, string>();
  for (const layer of network.layers) {
    const inputs = layer === network.image ? [image] : layer.inputs.map((input) => outputs.get(input)!);
    const output = operation(onnx, layer, inputs, keepIndices ? poolIndices : undefined);
    outputs.set(layer, ACTIVATIONS[layer.activation](onnx, output));
  }
  const last = outputs.get(network.logits)!;
  return { outputs, poolIndices, logits: network.logits.kind === "dense" ? last : onnx.node("Flatten", [last]) };
}

export function forwardFile(network: Network): Uint8Array {
  const onnx = new OnnxWriter();
  const { logits } = forward(onnx, network, "image");
  return onnx.encode({ image: dimsOf(network.image) }, { [logits]: [1, network.logits.channels] });
}
