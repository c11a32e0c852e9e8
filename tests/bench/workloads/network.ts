// A small description of a CNN, which each peer's format is written from.

/** Feature maps are square. */
export interface Shape {
  channels: number;
  size: number;
}

export type Activation = "none" | "relu" | "relu6" | "sigmoid" | "silu" | "hardSigmoid" | "hardSwish";

/** "same" is TensorFlow's, with the odd pixel after; "centred" is PyTorch's usual kernel / 2 on both sides. */
export type Padding = "same" | "valid" | "centred";

export interface Window {
  kernel: number;
  stride: number;
  padding: Padding;
  before: number;
  after: number;
}

/** `dims` are output channels, input channels, height, width. */
export interface Weights {
  dims: [number, number, number, number];
  values: Float32Array;
  bias: Float32Array;
}

export type Operation =
  | { kind: "conv"; window: Window; groups: number; weights: Weights }
  | { kind: "dense"; weights: Weights }
  | { kind: "maxPool" | "averagePool"; window: Window }
  | { kind: "batchNorm"; scale: Float32Array; bias: Float32Array }
  | { kind: "slice"; start: number }
  | { kind: "image" | "add" | "multiply" | "concat" | "globalMean" | "shuffle" };

export type Layer = Operation & Shape & { inputs: Layer[]; activation: Activation };
export type LayerOf<Kind> = Layer & { kind: Kind };

export interface Network {
  /** In the order of execution: the image first, the logits last. */
  layers: Layer[];
  image: Layer;
  logits: Layer;
}

export const elements = ({ channels, size }: Shape): number => channels * size * size;

/** Multiply-adds of one forward pass, by the direct method. */
export function multiplyAdds({ layers }: Network): number {
  return layers.reduce(
    (sum, layer) => sum + ("weights" in layer ? layer.weights.values.length * layer.size ** 2 : 0),
    0,
  );
}
