import type { Image, ImageSource, Resolution } from "../images/image.ts";
import type { Prediction } from "../prediction.ts";

/** These spend a budget, so they need `epsilon`. */
export type BoundedMethod = "fgsm" | "ifgsm" | "pgd" | "mifgsm" | "noise" | "apgd" | "square";
/** These look for the smallest change that fools. They need no `epsilon`, and respect one. */
export type MinimalMethod = "deepfool" | "cw" | "jsma";
export type Method = BoundedMethod | MinimalMethod;

export type Norm = "linf" | "l2";

/** A filter in front of the model. */
export type Defence =
  /** `quality` runs from 1 to 100 (default 75). */
  | { type: "jpeg"; quality?: number }
  /** `bits` per channel run from 1 to 8 (default 4). */
  | { type: "bit-depth"; bits?: number }
  /** `size` is the window's side: 3 (the default), 5 or 7. */
  | { type: "median"; size?: number }
  /** `sigma` is the Gaussian's standard deviation in pixels, from 0.1 to 16 (default 1). */
  | { type: "blur"; sigma?: number };

/** Where the picture may change: non-zero values, one per pixel or per channel value, or the non-black part of an image. */
export type Mask = ArrayLike<number> | Image;

/** What is attacked, and what counts as success. */
export interface GoalOptions {
  /** The true class, by index or label. The default is the model's own prediction. */
  label?: number | string;
  /** The class that has to win. Without one, any class but `label` will do. */
  target?: number | "least-likely" | (string & {});
  mask?: Mask;
  /** `"source"` attacks the picture at its own size, through the resize. The default is `"model"`. */
  resolution?: Resolution;
  /** Applied before classifying: `before`, `after` and `success` are then those of the defended model. */
  defence?: Defence;
  /** Whether the attack goes through the defence (the default) or is made on the bare model. */
  adaptive?: boolean;
}

/** An attack and its settings. docs/attacks.md gives each method's defaults. */
export interface MethodOptions {
  /** The default is `"fgsm"`. */
  method?: Method;
  /** The norm that `epsilon` bounds. The default is `"l2"` for `deepfool` and `cw`, and otherwise `"linf"`. */
  norm?: Norm;
  steps?: number;
  /** In pixel units, like `epsilon`. */
  stepSize?: number;
  /** The default is 0, so a run repeats unless the seed changes. */
  seed?: number;
  /** `pgd`, `apgd`: runs from a fresh random start (default 1). */
  restarts?: number;
  /** `pgd`, `apgd`: `false` starts from the original. */
  randomStart?: boolean;
  /** `mifgsm`: the share of the momentum that a step keeps (default 1). */
  decay?: number;
  /** `apgd`: cross-entropy (the default) or the targeted difference of logits ratio. */
  loss?: "ce" | "dlr";
  /** `deepfool`, and `apgd` with `"dlr"`: how many of the likeliest other classes are tried (default 9). */
  candidates?: number;
  /** `deepfool`: how far past the boundary it goes, as a share of the whole change (default 0.02). */
  overshoot?: number;
  /** `cw`: the lead in logits that the winning class must have (default 0). */
  confidence?: number;
  /** `cw`: rounds of the search for the constant c, each of `steps` steps (default 5). */
  searchSteps?: number;
  /** The iterate that is returned. The default is `"best"`; torchattacks and Foolbox return the `"last"`. */
  keep?: "best" | "last";
}

export interface AttackOptions extends MethodOptions, GoalOptions {
  /** The bound on the whole perturbation, in pixel units: 8 levels are `8 / 255`. */
  epsilon?: number;
  /** Adds `perturbation` and `gradient` to the result. */
  details?: boolean;
  /**
   * An earlier result with `details` for the same picture, model and goal. Its `before` and `gradient` are taken over,
   * so that FGSM at a new epsilon costs one forward pass.
   */
  reuse?: Pick<AttackResult, "before" | "gradient">;
  onStep?: (step: AttackStep) => void;
  /** Adds `image` and `perturbation` to each report of `onStep`. */
  stepImages?: boolean;
  /** Stops the run between two steps. The call then rejects with the signal's `reason`. */
  signal?: AbortSignal;
}

/** The sizes of a perturbation, in pixel units. `l0` counts the channel values that changed. */
export interface Distance {
  linf: number;
  l2: number;
  l0: number;
}

/** The iterate after one step, as the attacked model sees it. */
export interface AttackStep {
  /** From 1. */
  step: number;
  /** The most that the run can take. It may end sooner. */
  steps: number;
  success: boolean;
  /** The cross-entropy of `target` if there is one, and otherwise of `label`. */
  loss: number;
  prediction: Prediction;
  distance: Distance;
  image?: Image;
  perturbation?: Float32Array;
}

export interface AttackResult {
  /** The adversarial picture: 8-bit if the input was, with the model's channels. */
  image: Image;
  /** The picture that was attacked, at the size of `image`. */
  original: Image;
  /** Whether `after` meets the goal. */
  success: boolean;
  before: Prediction;
  /** The prediction for `image` itself. */
  after: Prediction;
  distance: Distance;
  method: Method;
  norm: Norm;
  label: number;
  target?: number;
  /** The cross-entropy at `image` of `target` if there is one, and otherwise of `label`. */
  loss: number;
  /** The steps taken. */
  steps: number;
  /** Sentences on why the result may not mean what it seems to: an epsilon under one level, a zero gradient. */
  warnings: string[];
  /** With `details`: `image` − `original`, in pixel units. */
  perturbation?: Float32Array;
  /**
   * With `details`: the direction in which the attack pushes `original`. It is a positive multiple of the loss's
   * gradient (negative with a target) that does not vanish when the softmax saturates.
   */
  gradient?: Float32Array;
}

export interface SweepOptions extends GoalOptions {
  epsilons: ArrayLike<number>;
  norm?: Norm;
  /** Adds `image` to each point. */
  images?: boolean;
  signal?: AbortSignal;
}

/** One FGSM step of size `epsilon`. */
export interface SweepPoint {
  epsilon: number;
  success: boolean;
  prediction: Prediction;
  /** Of every class. */
  probabilities: Float32Array;
  /** The cross-entropy of `target` if there is one, and otherwise of `label`. */
  loss: number;
  /** The first-order prediction of `loss`: J + ε·`gradientNorm`, or J − ε·`gradientNorm` with a target. */
  predictedLoss: number;
  image?: Image;
}

export interface Sweep {
  original: Image;
  before: Prediction;
  label: number;
  target?: number;
  /** J, the loss at `original`. */
  loss: number;
  /** ‖∇J‖₁ under `"linf"`, ‖∇J‖₂ under `"l2"`. */
  gradientNorm: number;
  points: SweepPoint[];
  /** The smallest epsilon found to fool, whether or not it is among `epsilons`, or `null` if none does. */
  smallestEpsilon: number | null;
  warnings: string[];
}

export interface Example {
  image: ImageSource;
  label: number | string;
}

export interface EvaluateOptions extends Omit<MethodOptions, "method">, Omit<GoalOptions, "label" | "target"> {
  /** With several, an example counts as correct only if it survives them all. The default is `"fgsm"`. */
  method?: Method | readonly (Method | MethodOptions)[];
  epsilons: ArrayLike<number>;
  /** Called now and then, and after the last example. */
  onProgress?: (progress: EvaluateProgress) => void;
  signal?: AbortSignal;
}

export interface EvaluateProgress {
  done: number;
  /** Known when the examples have a `length` or `size`. */
  total?: number;
  /** The figures so far. */
  results: Robustness[];
}

/** The figures at one epsilon. */
export interface Robustness {
  epsilon: number;
  /** Examples classified correctly both before and after every attack. */
  correct: number;
  total: number;
  /** `correct / total`, or 0 without examples. */
  accuracy: number;
  /** Each attack on its own, in the order given. */
  attacks: { method: Method; correct: number }[];
  /** Correctly classified examples whose gradient is zero everywhere. */
  zeroGradients: number;
  /** Whether the figures show signs of a masked gradient. `warnings` says which. */
  maskedGradient: boolean;
  warnings: string[];
}

export interface Defended {
  /** The filtered picture: 8-bit if the input was, with the model's channels. */
  image: Image;
  prediction: Prediction;
}

/** The methods that this folder adds to a `Model`. */
export interface AttackMethods {
  attack(image: ImageSource, options: AttackOptions): Promise<AttackResult>;
  /** FGSM at each epsilon, from one gradient. */
  sweep(image: ImageSource, options: SweepOptions): Promise<Sweep>;
  /** Accuracy against epsilon. The examples are read one at a time. */
  evaluate(examples: Iterable<Example> | AsyncIterable<Example>, options: EvaluateOptions): Promise<Robustness[]>;
  /** Filters a picture and classifies the result. */
  defend(image: ImageSource, defence: Defence, options?: { resolution?: Resolution }): Promise<Defended>;
}

/** `transfer(source, judge, image, options)`: the attack on `source`, with the verdict of `judge`. */
export interface Transfer {
  attack: AttackResult;
  /** Whether `judge` is fooled. */
  success: boolean;
  before: Prediction;
  after: Prediction;
}
