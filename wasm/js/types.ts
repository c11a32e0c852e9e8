import type { AttackMethods } from "./attacks/types.ts";
import type { ImageSize, ImageSource, Resolution } from "./images/image.ts";
import type { Prediction } from "./prediction.ts";

/** The default export of `fgsm-wasm/models/<name>`. */
export interface BundledModel {
  name: string;
  /** Downloads the ONNX file. */
  load(): Promise<Uint8Array>;
}

/** A file: its bytes, a `Blob`, or a URL. In Node, a string without a scheme is a path. */
export type FileSource = ArrayBuffer | ArrayBufferView | Blob | URL | string;

export type ModelSource = BundledModel | FileSource;

/**
 * What the model expects of pixels in [0, 1]: `"none"` leaves them, `"imagenet"` applies ImageNet's mean and standard
 * deviation, `"signed"` maps them to [-1, 1], `"bytes"` to [0, 255], and `{ mean, std }` to (pixel − mean) / std.
 */
export type Normalize =
  "none" | "imagenet" | "signed" | "bytes" | { mean: number | readonly number[]; std: number | readonly number[] };

/** How a photo of another size becomes the model's input. */
export interface ResizeOptions {
  /** The centre fraction kept once the photo covers the input (default 1), or `"none"` to stretch the whole photo. */
  crop?: number | "none";
  /** Both are antialiased, as in Pillow. The default is `"bilinear"`. */
  filter?: "bilinear" | "bicubic";
}

/**
 * Class names: a list, a map from index to name or from name to index, a Hugging Face config, or a file of text or
 * JSON. A string is the file's content; a file elsewhere is a `URL`.
 */
export type Labels = readonly (string | number)[] | Readonly<Record<string, unknown>> | FileSource;

export interface LoadProgress {
  /** Bytes so far. */
  loaded: number;
  /** Bytes in all, when that is known. It is in the last report. */
  total?: number;
}

/** Each option overrides what the model's metadata says. */
export interface LoadOptions {
  /** Required unless the model's metadata holds it. */
  normalize?: Normalize;
  /** The default is the metadata's, or else "0", "1" and so on. */
  labels?: Labels;
  /** For a model that leaves its image size open: the side of a square, `[height, width]` or `{ width, height }`. */
  inputSize?: number | readonly [number, number] | { width: number; height: number };
  resize?: ResizeOptions;
  /** Separate weight files, by the name that the model gives them. By default they are read beside its URL or path. */
  externalData?: Readonly<Record<string, FileSource>>;
  /** Threads to run on (default 1). More than one takes effect only on a cross-origin isolated page. */
  threads?: number;
  /** `"fixed"` forces the build that Safari and Node 20 get. The default, `"relaxed"`, is used where it can run. */
  simd?: Simd;
  signal?: AbortSignal;
  onProgress?: (progress: LoadProgress) => void;
}

/** Relaxed SIMD has fused multiply-add and is faster. Fixed SIMD gives the same bits on every machine. */
export type Simd = "fixed" | "relaxed";

export interface GradientOptions {
  /** The class whose loss is taken, by index or label. The default is the model's own prediction. */
  label?: number | string;
  /** `"source"` gives the gradient at the image's own size, through the resize. The default is `"model"`. */
  resolution?: Resolution;
}

export interface Gradient {
  /** Cross-entropy or, for a model with one output, binary cross-entropy. */
  loss: number;
  /** The loss's derivative by each pixel value in [0, 1], with the model's channels interleaved. */
  data: Float32Array;
  width: number;
  height: number;
}

/** A loaded classifier. Overlapping calls run in turn, each on the image as it was when the call was made. */
export interface Model extends AttackMethods {
  readonly input: ImageSize;
  readonly labels: readonly string[];
  /** The build that runs it. */
  readonly simd: Simd;
  /** The threads that it really has. */
  readonly threads: number;

  classify(image: ImageSource): Promise<Prediction>;
  /** The training loss, and its gradient with respect to the pixels. */
  gradient(image: ImageSource, options?: GradientOptions): Promise<Gradient>;
  /** Frees the model. Calls that have not finished reject with the code `"disposed"`. Safe to call twice. */
  dispose(): void;
}
