import type { Model as Handle } from "#generated/core-fixed";
import { oneOf } from "./checks.ts";
import {
  checkExtents,
  copyImage,
  type Image,
  type ImageSize,
  type ImageSource,
  isImage,
  type Resolution,
  sizeOf,
} from "./images/image.ts";
import { classIndex, type Prediction, predict } from "./prediction.ts";
import type { Runtime } from "./runtime/instance.ts";
import { Turns } from "./turns.ts";

export type Decode = (source: ImageSource) => Promise<Image>;

/** A call at source resolution holds several copies of the image as floats, within wasm's 4 GiB. */
const MAX_SOURCE_PIXELS = 50_500_000;

/** What the methods of a `Model` are built on. */
export class LoadedModel {
  readonly runtime: Runtime;
  /** The C++ `Model` of wasm/bindings/model.h. Use it only within a turn. */
  readonly handle: Handle;
  readonly input: ImageSize;
  readonly labels: readonly string[];
  readonly turns: Turns;
  readonly decode: Decode;

  constructor(runtime: Runtime, handle: Handle, labels: readonly string[], decode: Decode) {
    this.runtime = runtime;
    this.handle = handle;
    this.input = Object.freeze(handle.input());
    this.labels = Object.freeze(labels);
    this.turns = new Turns(() => handle.delete());
    this.decode = decode;
  }

  /**
   * A checked copy of `image` as the model sees it: at the same depth, with the model's channels and, unless the
   * resolution is "source", its size. It needs no turn.
   */
  fit(image: Image, resolution: Resolution = "model"): Image {
    this.turns.check();
    oneOf("resolution", resolution, ["model", "source"]);
    const from = sizeOf(image);
    const { channels } = this.input;
    const { width, height } = resolution === "model" ? this.input : from;
    checkExtents(width, height, MAX_SOURCE_PIXELS);
    if (from.width === width && from.height === height && from.channels === channels) return copyImage(image);
    const data = this.runtime.call(() => this.handle.fit(image.data, from, { width, height, channels }));
    return { data, width, height };
  }

  /** Takes the picture now, and runs `job` on its fitted copy when the model's turn comes. */
  async withImage<Result>(
    source: ImageSource,
    { resolution, signal }: { resolution?: Resolution; signal?: AbortSignal },
    job: (image: Image) => Result | Promise<Result>,
  ): Promise<Result> {
    if (isImage(source)) {
      const image = this.fit(source, resolution);
      return this.turns.run(() => job(image), signal);
    }
    const decoding = this.decode(source);
    // A failure is reported when the turn comes, unless the call has been stopped by then.
    decoding.catch(() => {});
    return this.turns.run(async () => job(this.fit(await decoding, resolution)), signal);
  }

  predict(logits: Float32Array): Prediction {
    return predict(logits, this.labels);
  }

  /** The index of a class that the option `name` gives by index or by label. */
  classIndex(value: unknown, name: string): number {
    return classIndex(value, this.labels, name);
  }
}
