import type { Trainer as Handle, MainModule } from "#generated/training-fixed";
import { FgsmError } from "../errors.ts";
import { type Image, type ImageSize, isFloat } from "../images/image.ts";
import { LoadedModel } from "../loaded-model.ts";
import type { Metadata } from "../loading/metadata.ts";
import type { ModelFile } from "../loading/model-file.ts";
import { labelsFor } from "../model.ts";
import type { Runtime } from "../runtime/instance.ts";
import type { Plan } from "./blueprint.ts";
import { type Fitted, run } from "./run.ts";
import type { Settings } from "./settings.ts";
import type { TrainingProgress } from "./types.ts";

const MAX_EXAMPLE_BYTES = 2 ** 30;
/** What holding an example costs beyond its pixels, so that tiny ones also reach the limit. */
const EXAMPLE_OVERHEAD = 256;
/** Half a frame. */
const SLICE_MS = 8;

export interface DecodedExample {
  image: Image;
  label: number;
}

/** Names the example that an error is about. */
export function aboutExample(index: number, error: unknown): unknown {
  if (!(error instanceof FgsmError)) return error;
  return new FgsmError(error.code, `Example ${index}: ${error.message}`, { cause: error });
}

/** The half of a trainer that lives beside the wasm. Every call is short and takes and gives plain data. */
export class Learner {
  readonly #runtime: Runtime<MainModule>;
  readonly #handle: Handle;
  readonly #model: LoadedModel;
  readonly #metadata: Metadata;
  #examples: Fitted[] = [];
  #bytes = 0;
  #run: ReturnType<typeof run> | undefined;

  constructor(runtime: Runtime<MainModule>, origin: ModelFile | Plan) {
    const handle = runtime.call((wasm) =>
      "bytes" in origin ? wasm.openTrainer(origin) : wasm.buildTrainer(origin),
    ) as Handle;
    try {
      const labels = labelsFor(handle.outputs(), origin.labels);
      this.#model = new LoadedModel(runtime, handle, labels, async (image) => image as Image);
      // A loaded model's normalisation has become part of its graph.
      this.#metadata = { version: 1, labels, normalize: { mean: [0], std: [1] }, resize: origin.resize };
    } catch (error) {
      handle.delete();
      throw error;
    }
    this.#runtime = runtime;
    this.#handle = handle;
  }

  describe(): { input: ImageSize; labels: readonly string[] } {
    return { input: this.#model.input, labels: this.#model.labels };
  }

  add(examples: DecodedExample[]): void {
    for (const { image, label } of examples) {
      try {
        const { data } = this.#model.fit(image);
        if (isFloat(image)) this.#runtime.call((wasm) => wasm.checkImage(data));
        this.#bytes += data.byteLength + EXAMPLE_OVERHEAD;
        if (this.#bytes > MAX_EXAMPLE_BYTES) {
          throw new FgsmError("too-large", "at the model's size, the examples pass 1 GiB. Train on a part at a time.");
        }
        this.#examples.push({ data, label });
      } catch (error) {
        throw aboutExample(this.#examples.length, error);
      }
    }
  }

  /** Starts a run on the examples added. */
  start(settings: Settings): void {
    if (this.#examples.length === 0) throw new FgsmError("invalid-option", "examples: expected at least one, got none");
    this.#run = run(this.#runtime, this.#handle, this.#examples, settings);
  }

  /** Works for one slice, or until a step ends. */
  advance(): TrainingProgress | undefined {
    const deadline = performance.now() + SLICE_MS;
    do {
      const progress = this.#run?.next().value;
      if (progress) return progress;
    } while (performance.now() < deadline);
    return undefined;
  }

  /** Drops the run, any half-made step and the examples. */
  stop(): void {
    this.#run?.return();
    this.#run = undefined;
    this.#examples = [];
    this.#bytes = 0;
  }

  weights() {
    return this.#runtime.call(() => this.#handle.layers());
  }

  save(): Uint8Array<ArrayBuffer> {
    return this.#runtime.call(() => this.#handle.save(JSON.stringify(this.#metadata))) as Uint8Array<ArrayBuffer>;
  }

  dispose(): void {
    this.#model.turns.dispose();
  }
}
