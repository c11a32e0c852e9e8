// onnxruntime-web has no gradients, so its backward pass is written out here in inference operators.
// It covers the layers of the five workloads.

import { OnnxWriter } from "../../support/onnx.ts";
import { EPSILON, LABEL } from "../workloads/catalogue.ts";
import { adjoint } from "../workloads/layout.ts";
import { elements, type Layer, type LayerOf, type Network } from "../workloads/network.ts";
import { dimsOf, forward, matrixOf, type Trace, windowAttributes } from "./onnx-forward.ts";

const ONNX_FLOAT = 1;

function throughActivation(onnx: OnnxWriter, { activation }: Layer, output: string, slope: string): string {
  if (activation === "none") return slope;
  if (activation !== "relu" && activation !== "relu6") throw new Error(`No backward pass for ${activation}`);
  const positive = onnx.node("Greater", [output, onnx.scalar(0)]);
  const passes =
    activation === "relu" ? positive : onnx.node("And", [positive, onnx.node("Less", [output, onnx.scalar(6)])]);
  return onnx.node("Mul", [slope, onnx.node("Cast", [passes], { to: ONNX_FLOAT })]);
}

/** At stride 1 a plain convolution is much faster in onnxruntime than a transposed one. */
function throughConv(onnx: OnnxWriter, layer: LayerOf<"conv">, slope: string): string {
  const { window, weights, groups: group } = layer;
  const { kernel, stride, before, after } = window;
  if (stride === 1) {
    const { values, dims } = adjoint(weights, group > 1);
    const full = windowAttributes({ ...window, before: kernel - 1 - before, after: kernel - 1 - after });
    return onnx.node("Conv", [slope, onnx.constant(values, dims)], { ...full, group });
  }
  const unread = (before + layer.inputs[0]!.size + after - kernel) % stride;
  const attributes = { ...windowAttributes(window), group, output_padding: [unread, unread] };
  return onnx.node("ConvTranspose", [slope, onnx.constant(weights.values, weights.dims)], attributes);
}

/** The slope at each of the layer's inputs. */
function throughLayer(onnx: OnnxWriter, layer: Layer, slope: string, trace: Trace, batch: number): string[] {
  const input = layer.inputs[0]!;
  switch (layer.kind) {
    case "conv":
      return [throughConv(onnx, layer, slope)];
    case "dense": {
      const flat = onnx.node("MatMul", [slope, matrixOf(onnx, layer)]);
      return [input.size === 1 ? flat : onnx.reshape(flat, ...dimsOf(input, batch))];
    }
    case "maxPool": {
      const zeros = onnx.node("ConstantOfShape", [onnx.integers(batch * elements(input))]);
      const operands = [trace.poolIndices.get(layer)!, slope].map((value) => onnx.reshape(value, -1));
      const scattered = onnx.node("ScatterElements", [zeros, ...operands], { reduction: "add" });
      return [onnx.reshape(scattered, ...dimsOf(input, batch))];
    }
    case "globalMean": {
      const share = onnx.node("Mul", [slope, onnx.scalar(input.size ** -2)]);
      return [
        onnx.node("Expand", [onnx.reshape(share, ...dimsOf(layer, batch)), onnx.integers(...dimsOf(input, batch))]),
      ];
    }
    case "add":
      return [slope, slope];
    case "concat": {
      const widths = layer.inputs.map(({ channels }) => channels);
      return onnx.nodeWithOutputs(widths.length, "Split", [slope, onnx.integers(...widths)], { axis: 1 });
    }
    default:
      throw new Error(`No backward pass for ${layer.kind}`);
  }
}

/** Appends the sign of the image's gradient, given the loss's slope at the logits. */
function gradientSign(onnx: OnnxWriter, network: Network, trace: Trace, logitSlope: string, batch: number): string {
  const slopes = new Map([[network.logits, logitSlope]]);
  for (const layer of network.layers.slice(1).reverse()) {
    const slope = throughActivation(onnx, layer, trace.outputs.get(layer)!, slopes.get(layer)!);
    for (const [index, part] of throughLayer(onnx, layer, slope, trace, batch).entries()) {
      const input = layer.inputs[index]!;
      const sum = slopes.get(input);
      slopes.set(input, sum ? onnx.node("Add", [sum, part]) : part);
    }
  }
  return onnx.node("Sign", [slopes.get(network.image)!]);
}

const stepped = (onnx: OnnxWriter, sign: string, epsilon: number) =>
  onnx.clip(onnx.node("Add", ["image", onnx.node("Mul", [sign, onnx.scalar(epsilon)])]), 1);

/** From "image" to the image after one FGSM step. */
export function fgsmFile(network: Network): Uint8Array {
  const onnx = new OnnxWriter();
  const trace = forward(onnx, network, "image", { keepIndices: true });
  const oneHot = Float32Array.from({ length: network.logits.channels }, (_, index) => Number(index === LABEL));
  const slope = onnx.node("Sub", [onnx.node("Softmax", [trace.logits]), onnx.constant(oneHot)]);
  const result = stepped(onnx, gradientSign(onnx, network, trace, slope, 1), EPSILON);
  return onnx.encode({ image: dimsOf(network.image) }, { [result]: dimsOf(network.image) });
}

/** From a batch of "image" and "oneHot" to the logits at each epsilon, all from one gradient. The first epsilon is 0. */
export function evaluationFile(network: Network, batch: number, epsilons: number[]): Uint8Array {
  const onnx = new OnnxWriter();
  const trace = forward(onnx, network, "image", { keepIndices: true });
  // A softmax over the other classes keeps the direction when the label's probability rounds to 1.
  const others = onnx.node("Sub", [trace.logits, onnx.node("Mul", ["oneHot", onnx.scalar(1e9)])]);
  const slope = onnx.node("Sub", [onnx.node("Softmax", [others]), "oneHot"]);
  const sign = gradientSign(onnx, network, trace, slope, batch);
  const attacked = epsilons.slice(1).map((epsilon) => forward(onnx, network, stepped(onnx, sign, epsilon)).logits);
  const scores = [batch, network.logits.channels];
  const outputs = Object.fromEntries([trace.logits, ...attacked].map((name) => [name, scores]));
  return onnx.encode({ image: dimsOf(network.image, batch), oneHot: scores }, outputs);
}
