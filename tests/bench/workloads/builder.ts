import type { Activation, Layer, Network, Operation, Padding, Shape, Weights, Window } from "./network.ts";
import { Seeded } from "./seeded.ts";

interface WindowOptions {
  stride?: number;
  padding?: Padding;
}

export interface ConvOptions extends WindowOptions {
  activation?: Activation;
  groups?: number;
  /** Scales He's initialisation, to keep deep networks' values near 1. */
  gain?: number;
}

function windowOver(size: number, kernel: number, stride: number, padding: Padding): Window {
  const same = Math.max(0, (Math.ceil(size / stride) - 1) * stride + kernel - size);
  const total = { same, valid: 0, centred: kernel - 1 }[padding];
  return { kernel, stride, padding, before: Math.floor(total / 2), after: Math.ceil(total / 2) };
}

const sizeAfter = (size: number, { kernel, stride, before, after }: Window) =>
  Math.floor((before + size + after - kernel) / stride) + 1;

/** Builds a network layer by layer, with seeded weights, so that every peer computes the same function. */
export class Builder {
  readonly image: Layer;
  readonly #layers: Layer[] = [];
  readonly #seeded = new Seeded();
  readonly #padding: Padding;

  /** `padding` is the convolutions' default. */
  constructor(shape: Shape, padding: Padding) {
    this.#padding = padding;
    this.#seeded.image(shape);
    this.image = this.#append({ kind: "image" }, [], shape);
  }

  finish(logits: Layer): Network {
    return { layers: this.#layers, image: this.image, logits };
  }

  conv(x: Layer, channels: number, kernel: number, options: ConvOptions = {}): Layer {
    const { stride = 1, padding = this.#padding, activation = "relu", groups = 1, gain = 1 } = options;
    const window = windowOver(x.size, kernel, stride, padding);
    const weights = this.#weights([channels, x.channels / groups, kernel, kernel], gain);
    const size = sizeAfter(x.size, window);
    return this.#append({ kind: "conv", window, groups, weights }, [x], { channels, size }, activation);
  }

  depthwise(x: Layer, kernel: number, options: ConvOptions): Layer {
    return this.conv(x, x.channels, kernel, { ...options, groups: x.channels });
  }

  dense(x: Layer, channels: number, activation: Activation = "none"): Layer {
    const weights = this.#weights([channels, x.channels, x.size, x.size], activation === "none" ? 0.3 : 1);
    return this.#append({ kind: "dense", weights }, [x], { channels, size: 1 }, activation);
  }

  pool(kind: "maxPool" | "averagePool", x: Layer, kernel: number, options: WindowOptions = {}): Layer {
    const window = windowOver(x.size, kernel, options.stride ?? kernel, options.padding ?? "valid");
    return this.#append({ kind, window }, [x], { channels: x.channels, size: sizeAfter(x.size, window) });
  }

  globalMean(x: Layer): Layer {
    return this.#append({ kind: "globalMean" }, [x], { channels: x.channels, size: 1 });
  }

  /** Batch normalisation that no convolution precedes, so that it cannot be folded; then ReLU. */
  batchNorm(x: Layer): Layer {
    const scale = this.#seeded.uniform(x.channels, 0.8, 1.2);
    return this.#append({ kind: "batchNorm", scale, bias: this.#bias(x.channels) }, [x], x, "relu");
  }

  add(a: Layer, b: Layer, activation: Activation = "none"): Layer {
    return this.#append({ kind: "add" }, [a, b], a, activation);
  }

  multiply(x: Layer, gate: Layer): Layer {
    return this.#append({ kind: "multiply" }, [x, gate], x);
  }

  concat(...parts: [Layer, ...Layer[]]): Layer {
    const channels = parts.reduce((sum, part) => sum + part.channels, 0);
    return this.#append({ kind: "concat" }, parts, { channels, size: parts[0].size });
  }

  slice(x: Layer, start: number, channels: number): Layer {
    return this.#append({ kind: "slice", start }, [x], { channels, size: x.size });
  }

  /** Interleaves the two halves of the channels. */
  shuffle(x: Layer): Layer {
    return this.#append({ kind: "shuffle" }, [x], x);
  }

  #append(operation: Operation, inputs: Layer[], { channels, size }: Shape, activation: Activation = "none"): Layer {
    const layer = { ...operation, inputs, channels, size, activation };
    this.#layers.push(layer);
    return layer;
  }

  #bias(channels: number): Float32Array {
    return this.#seeded.uniform(channels, -0.05, 0.05);
  }

  #weights(dims: Weights["dims"], gain: number): Weights {
    const fanIn = dims[1] * dims[2] * dims[3];
    const reach = gain * Math.sqrt(6 / fanIn);
    return { dims, values: this.#seeded.uniform(dims[0] * fanIn, -reach, reach), bias: this.#bias(dims[0]) };
  }
}
