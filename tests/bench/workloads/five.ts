// The five workloads on which FGSM steps are compared. Batch normalisation is taken as folded.
import type { Builder } from "./builder.ts";
import type { Layer } from "./network.ts";

/** The shape of the ONNX Model Zoo's MNIST network. */
export function tiny(net: Builder): Layer {
  const first = net.pool("maxPool", net.conv(net.image, 8, 5), 2);
  const second = net.pool("maxPool", net.conv(first, 16, 5), 3);
  return net.dense(second, 10);
}

/** The shape of PyTorch's MNIST example. */
export function mnist(net: Builder): Layer {
  let x = net.image;
  for (const channels of [32, 64]) x = net.conv(x, channels, 3, { padding: "valid" });
  return net.dense(net.dense(net.pool("maxPool", x, 2), 128, "relu"), 10);
}

export function mobilenetv2(net: Builder): Layer {
  const activation = "relu6";
  const block = (x: Layer, expansion: number, channels: number, stride: number) => {
    const residual = x.channels === channels;
    const wide = expansion > 1 ? net.conv(x, expansion * x.channels, 1, { activation }) : x;
    const filtered = net.depthwise(wide, 3, { stride, activation });
    const narrow = net.conv(filtered, channels, 1, { activation: "none", gain: residual ? 0.35 : 0.7 });
    return residual ? net.add(x, narrow) : narrow;
  };
  let x = block(net.conv(net.image, 32, 3, { stride: 2, activation }), 1, 16, 1);
  for (const channels of [24, 24, 32, 32, 32, 64, 64, 64, 64, 96, 96, 96, 160, 160, 160, 320]) {
    const halves = channels !== x.channels && channels !== 96 && channels !== 320;
    x = block(x, 6, channels, halves ? 2 : 1);
  }
  return net.dense(net.globalMean(net.conv(x, 1280, 1, { activation })), 1000);
}

/** SqueezeNet 1.1. */
export function squeezenet(net: Builder): Layer {
  const fire = (x: Layer, channels: number) => {
    const squeezed = net.conv(x, channels, 1);
    return net.concat(net.conv(squeezed, 4 * channels, 1), net.conv(squeezed, 4 * channels, 3));
  };
  const stage = (x: Layer, ...widths: number[]) => widths.reduce(fire, net.pool("maxPool", x, 3, { stride: 2 }));
  const stem = net.conv(net.image, 64, 3, { stride: 2, padding: "valid" });
  const features = stage(stage(stage(stem, 16, 16), 32, 32), 48, 48, 64, 64);
  return net.globalMean(net.conv(features, 1000, 1, { gain: 0.3 }));
}

export function resnet18(net: Builder): Layer {
  const block = (x: Layer, channels: number) => {
    const stride = channels / x.channels;
    const branch = net.conv(net.conv(x, channels, 3, { stride }), channels, 3, { activation: "none", gain: 0.35 });
    const shortcut = stride > 1 ? net.conv(x, channels, 1, { stride, activation: "none" }) : x;
    return net.add(shortcut, branch, "relu");
  };
  const stem = net.pool("maxPool", net.conv(net.image, 64, 7, { stride: 2 }), 3, { stride: 2, padding: "same" });
  const features = [64, 128, 256, 512].reduce((x, channels) => block(block(x, channels), channels), stem);
  return net.dense(net.globalMean(features), 1000);
}
