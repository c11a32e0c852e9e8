// The bundled `mnist` model as a workload, so that a backward graph can be written for it.
import { ModelProto } from "../../support/onnx.ts";
import { Builder } from "./builder.ts";
import type { Network } from "./network.ts";

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

export function bundledMnist(file: Uint8Array): Network {
  const net = new Builder({ channels: 1, size: 28 }, "same");
  const features = [16, 32].reduce((x, channels) => net.pool("maxPool", net.conv(x, channels, 5), 2), net.image);
  const network = net.finish(net.dense(net.dense(features, 128, "relu"), 10));

  // The file holds each layer's float16 weights and then its float32 bias.
  const stored = ModelProto.decode(file).graph!.initializer!.map(({ rawData }) => new Uint8Array(rawData!).buffer);
  for (const layer of network.layers) {
    if (!("weights" in layer)) continue;
    layer.weights.values = Float32Array.from(new Uint16Array(stored.shift()!), fromHalf);
    layer.weights.bias = new Float32Array(stored.shift()!);
  }
  return network;
}
