// Other families, in torchvision's shapes, to show that the speed is not particular to the five workloads.
import type { Builder } from "./builder.ts";
import type { Activation, Layer } from "./network.ts";

/** Squeeze and excitation (Hu et al. 2018). */
function excite(net: Builder, x: Layer, channels: number, activation: Activation, gate: Activation): Layer {
  const squeezed = net.conv(net.globalMean(x), channels, 1, { activation });
  return net.multiply(x, net.conv(squeezed, x.channels, 1, { activation: gate }));
}

interface Bottleneck {
  kernel: number;
  wide: number;
  channels: number;
  stride: number;
  activation: Activation;
  gate?: (x: Layer) => Layer;
}

function bottleneck(net: Builder, x: Layer, { kernel, wide, channels, stride, activation, gate }: Bottleneck): Layer {
  const residual = stride === 1 && channels === x.channels;
  const expanded = wide === x.channels ? x : net.conv(x, wide, 1, { activation });
  const filtered = net.depthwise(expanded, kernel, { stride, activation });
  // A gate halves its input, which the gain makes up for.
  const gain = (residual ? 0.35 : 0.9) * (gate ? 2 : 1);
  const narrow = net.conv(gate?.(filtered) ?? filtered, channels, 1, { activation: "none", gain });
  return residual ? net.add(x, narrow) : narrow;
}

/** MobileNetV3-Large. */
export function mobilenetv3(net: Builder): Layer {
  // Kernel, expanded channels, squeezed channels (0 for no gate), output channels, stride.
  const blocks = [
    [3, 16, 0, 16, 1],
    [3, 64, 0, 24, 2],
    [3, 72, 0, 24, 1],
    [5, 72, 24, 40, 2],
    [5, 120, 32, 40, 1],
    [5, 120, 32, 40, 1],
    [3, 240, 0, 80, 2],
    [3, 200, 0, 80, 1],
    [3, 184, 0, 80, 1],
    [3, 184, 0, 80, 1],
    [3, 480, 120, 112, 1],
    [3, 672, 168, 112, 1],
    [5, 672, 168, 160, 2],
    [5, 960, 240, 160, 1],
    [5, 960, 240, 160, 1],
  ] as const;
  let x = net.conv(net.image, 16, 3, { stride: 2, activation: "hardSwish" });
  for (const [kernel, wide, squeezed, channels, stride] of blocks) {
    const gate = squeezed ? (y: Layer) => excite(net, y, squeezed, "relu", "hardSigmoid") : undefined;
    x = bottleneck(net, x, { kernel, wide, channels, stride, gate, activation: channels < 80 ? "relu" : "hardSwish" });
  }
  const features = net.globalMean(net.conv(x, 960, 1, { activation: "hardSwish" }));
  return net.dense(net.dense(features, 1280, "hardSwish"), 1000);
}

/** EfficientNet-B0. */
export function efficientnet(net: Builder): Layer {
  // Kernel, expansion, channels, first stride, blocks.
  const stages = [
    [3, 1, 16, 1, 1],
    [3, 6, 24, 2, 2],
    [5, 6, 40, 2, 2],
    [3, 6, 80, 2, 3],
    [5, 6, 112, 1, 3],
    [5, 6, 192, 2, 4],
    [3, 6, 320, 1, 1],
  ] as const;
  const activation = "silu";
  let x = net.conv(net.image, 32, 3, { stride: 2, activation });
  for (const [kernel, expansion, channels, firstStride, blocks] of stages) {
    for (let block = 0; block < blocks; block++) {
      const [wide, squeezed, stride] = [expansion * x.channels, x.channels / 4, block ? 1 : firstStride];
      const gate = (y: Layer) => excite(net, y, squeezed, activation, "sigmoid");
      x = bottleneck(net, x, { kernel, wide, channels, stride, activation, gate });
    }
  }
  return net.dense(net.globalMean(net.conv(x, 1280, 1, { activation })), 1000);
}

const stemPool = (net: Builder, x: Layer) => net.pool("maxPool", x, 3, { stride: 2, padding: "centred" });

/** DenseNet-121. */
export function densenet(net: Builder): Layer {
  const denseBlock = (x: Layer, layers: number) => {
    const features: [Layer, ...Layer[]] = [x];
    for (let layer = 0; layer < layers; layer++) {
      const all = net.batchNorm(layer ? net.concat(...features) : x);
      features.push(net.conv(net.conv(all, 128, 1), 32, 3, { activation: "none" }));
    }
    return net.batchNorm(net.concat(...features));
  };
  const transition = (x: Layer) => net.pool("averagePool", net.conv(x, x.channels / 2, 1, { activation: "none" }), 2);
  let x = denseBlock(stemPool(net, net.conv(net.image, 64, 7, { stride: 2 })), 6);
  for (const layers of [12, 24, 16]) x = denseBlock(transition(x), layers);
  return net.dense(net.globalMean(x), 1000);
}

/** ShuffleNetV2 ×1.0. */
export function shufflenet(net: Builder): Layer {
  const separable = (x: Layer, channels: number, stride: number) =>
    net.conv(net.depthwise(x, 3, { stride, activation: "none", gain: 0.7 }), channels, 1);
  const stage = (input: Layer, half: number, blocks: number) => {
    const branch = (y: Layer, stride: number) => separable(net.conv(y, half, 1), half, stride);
    let x = net.shuffle(net.concat(separable(input, half, 2), branch(input, 2)));
    for (let block = 1; block < blocks; block++) {
      x = net.shuffle(net.concat(net.slice(x, 0, half), branch(net.slice(x, half, half), 1)));
    }
    return x;
  };
  const stem = stemPool(net, net.conv(net.image, 24, 3, { stride: 2 }));
  const features = stage(stage(stage(stem, 58, 4), 116, 8), 232, 4);
  return net.dense(net.globalMean(net.conv(features, 1024, 1)), 1000);
}

/** RegNetY-400MF: grouped convolutions, eight channels to a group. */
export function regnet(net: Builder): Layer {
  let x = net.conv(net.image, 32, 3, { stride: 2 });
  for (const channels of [48, ...Array(3).fill(104), ...Array(6).fill(208), ...Array(6).fill(440)] as number[]) {
    const stride = channels === x.channels ? 1 : 2;
    const grouped = net.conv(net.conv(x, channels, 1), channels, 3, { stride, groups: channels / 8 });
    const gated = excite(net, grouped, x.channels / 4, "relu", "sigmoid");
    const branch = net.conv(gated, channels, 1, { activation: "none", gain: 0.5 });
    x = net.add(stride > 1 ? net.conv(x, channels, 1, { stride, activation: "none" }) : x, branch, "relu");
  }
  return net.dense(net.globalMean(x), 1000);
}

/** VGG-11's convolutions. A pooled head stands in for its 490 MB of dense layers. */
export function vgg(net: Builder): Layer {
  let x = net.image;
  for (const stage of [[64], [128], [256, 256], [512, 512], [512, 512]]) {
    for (const channels of stage) x = net.conv(x, channels, 3);
    x = net.pool("maxPool", x, 2);
  }
  return net.dense(net.globalMean(x), 1000);
}
