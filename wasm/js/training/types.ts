import type { Example } from "../attacks/types.ts";
import type { ImageSize } from "../images/image.ts";
import type { LoadOptions, Model } from "../types.ts";

/** A model to make from scratch. It takes pixels in [0, 1]. */
export interface Blueprint {
  /** `"logistic"` has one output and two classes; `"linear"` is softmax regression. */
  architecture: "logistic" | "linear" | "mlp" | "cnn";
  /** The class names, or how many classes there are. Default: 2 for `"logistic"`, otherwise 10. */
  labels?: readonly string[] | number;
  /** Default: 28×28 with one channel. */
  input?: ImageSize;
  /** For `"cnn"`: the channels of each convolution, which a ReLU and a 2×2 max-pool follow. */
  filters?: readonly number[];
  /** For `"mlp"` and `"cnn"`: the widths of the hidden dense layers. */
  hidden?: readonly number[];
  /** Decides the first weights. Default 0. */
  seed?: number;
}

/** For a model that is loaded, `loadModel`'s options apply too. Training runs on one thread. */
export interface TrainerOptions extends Omit<LoadOptions, "threads"> {
  /** Trains in a worker, and `model` gives models of `fgsm-wasm/worker`. Default `false`. */
  worker?: boolean;
}

/** The objective alpha·J(x) + (1 − alpha)·J(x'), where x' is made afresh from the current weights at each step. */
export interface AdversarialOptions {
  /** `"noise"` is the control: random signs instead of the gradient's. Default `"fgsm"`. */
  method?: "fgsm" | "pgd" | "noise";
  /** The L∞ bound on x' − x, in pixel units ([0, 1]). */
  epsilon: number;
  /** The clean loss's share. Default 0.5; 0 trains on x' alone. */
  alpha?: number;
  /** For `"pgd"`. Default 7. */
  steps?: number;
  /** For `"pgd"`. Default 2.5·epsilon / steps. */
  stepSize?: number;
}

export interface TrainOptions {
  /** Passes over the examples. Give this or `steps`. Default 3. */
  epochs?: number;
  /** Updates of the weights, one batch each. */
  steps?: number;
  /** Default 32. */
  batchSize?: number;
  /** Default `"adam"`. */
  optimizer?: "adam" | "sgd";
  /** The default suits the optimiser, and is lower for a model that was loaded. */
  learningRate?: number;
  /** `"cosine"`, the default, lowers the learning rate to zero over the call. */
  schedule?: "cosine" | "constant";
  /** For `"sgd"`. Default 0.9. */
  momentum?: number;
  /** Adds weightDecay·w to the gradient of each weight, biases excepted. Default 0. */
  weightDecay?: number;
  /** After each update, each neuron's weight vector is scaled back to this L2 norm. Default: no limit. */
  maxNorm?: number;
  adversarial?: AdversarialOptions;
  /** Decides the order of the examples and any random perturbation. Default 0. */
  seed?: number;
  /** Stops between steps: `train` rejects with the signal's reason, and the weights reached so far are kept. */
  signal?: AbortSignal;
  /** Called after each step, and awaited. It may call `model`, `weights` and `save`. */
  onStep?: (progress: TrainingProgress) => unknown;
}

/** One step's figures, measured on its batch before the update. */
export interface TrainingProgress {
  /** Counts from 1 to `steps`. */
  step: number;
  steps: number;
  /** The passes over the examples so far, with a fraction. */
  epoch: number;
  /** The objective, averaged over the batch. */
  loss: number;
  /** The fraction of the clean batch that was classified correctly. */
  accuracy: number;
  /** The same for x', in adversarial training. */
  adversarialAccuracy?: number;
}

export interface Layer {
  /** [neurons, rows, columns, channels]. A dense layer has one row and one column. */
  shape: number[];
  /** Row-major, so the weights of a linear model's neuron are laid out like the image. */
  weights: Float32Array;
  bias: Float32Array;
}

/** A model whose weights can change. */
export interface Trainer {
  readonly input: ImageSize;
  readonly labels: readonly string[];
  /** Continues from the current weights, with a fresh optimiser. Resolves to the last step's figures. */
  train(examples: Iterable<Example> | AsyncIterable<Example>, options?: TrainOptions): Promise<TrainingProgress>;
  /** An ordinary model with a copy of the current weights. Dispose of it separately. */
  model(): Promise<Model>;
  /** A copy of each trainable layer, from the input on. */
  weights(): Promise<Layer[]>;
  /** A standard ONNX file that holds the labels and the normalisation too. */
  save(): Promise<Uint8Array<ArrayBuffer>>;
  /** Frees everything. Safe to call twice. */
  dispose(): void;
}
