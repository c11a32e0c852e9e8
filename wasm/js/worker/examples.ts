import { moving } from "./channel.ts";
import { decodeImage } from "./images.ts";

type Examples = Iterable<unknown> | AsyncIterable<unknown>;

/** A batch ends at whichever comes first, so that a message's cost is shared and neither thread waits long. */
const BATCH = { examples: 256, bytes: 2 ** 21, milliseconds: 8 };

export const isExamples = (value: unknown): value is Examples =>
  typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);

/** Reads a caller's examples in batches, for the worker. */
export class ExampleFeed {
  readonly length: number | undefined;
  readonly #iterator: AsyncGenerator<unknown>;

  constructor(examples: Examples) {
    const { length, size } = examples as { length?: number; size?: number };
    this.length = length ?? size;
    this.#iterator = (async function* () {
      yield* examples;
    })();
  }

  async pull(): Promise<unknown[]> {
    const batch: unknown[] = [];
    const buffers: ArrayBuffer[] = [];
    const deadline = performance.now() + BATCH.milliseconds;
    let bytes = 0;
    do {
      const { done, value } = await this.#iterator.next();
      if (done) break;
      const example = value as { image?: Parameters<typeof decodeImage>[0]; label?: unknown } | undefined;
      // A copy: cloning a view would send the whole data set that it lies in.
      const image = example?.image && (await decodeImage(example.image));
      batch.push(image ? { image, label: example.label } : example);
      if (!image) break;
      buffers.push(image.data.buffer as ArrayBuffer);
      bytes += image.data.byteLength;
    } while (batch.length < BATCH.examples && bytes < BATCH.bytes && performance.now() < deadline);
    return moving(batch, buffers);
  }

  /** Lets the caller's iterator clean up. */
  close(): void {
    this.#iterator.return(undefined).catch(() => {});
  }
}
