// TensorFlow.js at its best. Its wasm back end has slow kernels, or none, for a convolution's input gradient, so each
// weighted layer gets a custom gradient made of the fast forward kernels.
import type * as TensorFlow from "@tensorflow/tfjs";
import type { fused, GradSaveFunc, Tensor, Tensor2D, Tensor4D } from "@tensorflow/tfjs";
import { EPSILON, LABEL } from "../../workloads/catalogue.ts";
import { adjoint, outputsLast } from "../../workloads/layout.ts";
import type { Layer, LayerOf, Weights } from "../../workloads/network.ts";
import { loadTensorFlow } from "./load-tensorflow.ts";
import type { Peer } from "./peer.ts";

type Apply = (...inputs: Tensor[]) => Tensor;

let tf: typeof TensorFlow;

const fusedName = ({ activation }: Layer) => (activation === "none" ? "linear" : activation) as fused.Activation;

/** Joins a layer's fused forward pass to the backward pass of its linear part. */
function withGradient({ activation }: Layer, forward: Apply, backward: Apply): Apply {
  const gradFunc = (slope: Tensor, saved: Tensor[]) => {
    if (activation === "none") return backward(slope);
    const output = saved[0]!;
    const positiveIfOpen = activation === "relu6" ? tf.mul(output, tf.sub(6, output)) : output;
    return backward(tf.mul(slope, tf.step(positiveIfOpen)));
  };
  return tf.customGrad((input, save) => {
    const value = forward(input as Tensor);
    (save as GradSaveFunc)([value]);
    return { value, gradFunc };
  });
}

/** Follows each row and column with zeros. The wasm back end pads quickly only in up to four dimensions. */
function dilate(slope: Tensor, { size, channels }: Layer, stride: number): Tensor {
  const padLast = (matrix: number[]) => (x: Tensor) =>
    tf.pad(tf.reshape(x, [1, ...matrix]), [
      [0, 0],
      [0, 0],
      [0, (stride - 1) * matrix[1]!],
    ]);
  const columns = padLast([size * size, channels]);
  const rows = padLast([size, size * stride * channels]);
  return tf.reshape(rows(columns(slope)), [1, size * stride, size * stride, channels]);
}

function conv(layer: LayerOf<"conv">): Apply {
  const { kernel, stride, padding, before } = layer.window;
  const depthwise = layer.groups > 1;
  const name = depthwise ? "depthwiseConv2d" : "conv2d";
  const toFilter = (weights: Weights) => {
    const [outputs, inputs] = weights.dims;
    return tf.tensor4d(
      outputsLast(weights),
      depthwise ? [kernel, kernel, outputs, 1] : [kernel, kernel, inputs, outputs],
    );
  };
  const settings = {
    filter: toFilter(layer.weights),
    bias: tf.tensor(layer.weights.bias),
    strides: stride,
    pad: padding as "same" | "valid",
    activation: fusedName(layer),
  };
  const mirrored = toFilter(adjoint(layer.weights, depthwise));
  const margin: [number, number] = [kernel - 1 - before, layer.inputs[0]!.size + before - layer.size * stride];
  const symmetric = margin[0] === margin[1] && 2 * margin[0] === kernel - 1;
  return withGradient(
    layer,
    (x) => tf.fused[name]({ x: x as Tensor4D, ...settings }),
    (slope) => {
      const dense = stride > 1 ? dilate(slope, layer, stride) : slope;
      const padded = symmetric ? dense : tf.pad(dense, [[0, 0], margin, margin, [0, 0]]);
      return tf[name](padded as Tensor4D, mirrored, 1, symmetric ? "same" : "valid");
    },
  );
}

function dense(layer: LayerOf<"dense">): Apply {
  const { size, channels } = layer.inputs[0]!;
  const matrix = tf.tensor2d(outputsLast(layer.weights), [size * size * channels, layer.channels]);
  const transposed = tf.transpose(matrix);
  const settings = { b: matrix, bias: tf.tensor(layer.weights.bias), activation: fusedName(layer) };
  return withGradient(
    layer,
    (x) => tf.fused.matMul({ a: tf.reshape(x, [1, -1]), ...settings }),
    (slope) =>
      tf.reshape(tf.matMul(slope as Tensor2D, transposed), size > 1 ? [1, size, size, channels] : [1, channels]),
  );
}

function compile(layer: Layer): Apply {
  switch (layer.kind) {
    case "conv":
      return conv(layer);
    case "dense":
      return dense(layer);
    case "maxPool": {
      const { kernel, stride, padding } = layer.window;
      return (x) => tf.maxPool(x as Tensor4D, kernel, stride, padding as "same" | "valid");
    }
    case "globalMean":
      return (x) => tf.mean(x, [1, 2]);
    case "add":
      return layer.activation === "relu" ? (a, b) => tf.relu(tf.add(a, b)) : (a, b) => tf.add(a, b);
    case "concat":
      return (...parts) => tf.concat(parts, 3);
    default:
      throw new Error(`No TensorFlow.js layer for ${layer.kind}`);
  }
}

/** It runs the FGSM step only. */
export const tensorflow: Peer = {
  interleaved: true,
  async prepare(_, { shape: { channels, size }, pixels, network }) {
    tf = await loadTensorFlow();
    const { layers, image, logits } = network!;
    const compiled = layers.slice(1).map((layer) => ({ layer, apply: compile(layer) }));
    const oneHot = tf.tensor2d(
      Float32Array.from({ length: logits.channels }, (_, i) => +(i === LABEL)),
      [1, logits.channels],
    );
    const gradient = tf.grad((x) => {
      const outputs = new Map([[image, x]]);
      for (const { layer, apply } of compiled)
        outputs.set(layer, apply(...layer.inputs.map((input) => outputs.get(input)!)));
      return tf.neg(tf.sum(tf.mul(oneHot, tf.logSoftmax(outputs.get(logits)!))));
    });
    return () =>
      tf.tidy(() => {
        const x = tf.tensor4d(pixels, [1, size, size, channels]);
        return tf.clipByValue(tf.add(x, tf.mul(EPSILON, tf.sign(gradient(x)))), 0, 1).dataSync<"float32">();
      });
  },
};
