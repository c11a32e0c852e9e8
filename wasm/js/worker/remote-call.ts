import { untilAborted } from "../abort.ts";
import { isFile } from "../files/read.ts";
import { copyImage, type Image, type ImageSource, isImage, sizeOf } from "../images/image.ts";
import { moving } from "./channel.ts";
import { ExampleFeed, isExamples } from "./examples.ts";
import { decodeImage } from "./images.ts";
import type { ModelWorker } from "./model-worker.ts";
import type { Call, Caller } from "./protocol.ts";
import type { Thread } from "./thread.ts";

type Callback = (...values: unknown[]) => void;

/** The part of a running call that stays on this thread. */
interface Pending {
  callbacks: Record<string, Callback>;
  feed?: ExampleFeed;
  /** Ends the call with an error from the caller's own code. */
  fail(error: unknown): void;
}

const pending = new Map<number, Pending>();
let lastId = 0;

export const caller: Caller = {
  callback(id, name, values) {
    const call = pending.get(id);
    try {
      call?.callbacks[name]?.(...values);
    } catch (error) {
      call?.fail(error);
    }
  },
  async pull(id) {
    const call = pending.get(id);
    try {
      return (await call?.feed?.pull()) ?? [];
    } catch (error) {
      call?.fail(error);
      return [];
    }
  },
};

/** Parts the options into those that can be cloned and those that cannot. */
function splitOptions(options: object) {
  const { signal, ...plain } = options as { signal?: AbortSignal; [name: string]: unknown };
  const callbacks: Record<string, Callback> = {};
  for (const [name, value] of Object.entries(plain)) {
    if (typeof value === "function") {
      callbacks[name] = value as Callback;
      delete plain[name];
    } else if (typeof value === "object" && value && Symbol.iterator in value && !ArrayBuffer.isView(value)) {
      plain[name] = [...(value as Iterable<unknown>)];
    }
  }
  return { plain, callbacks, signal };
}

const isOptions = (value: unknown): value is object => typeof value === "object" && !!value && !isExamples(value);

/** Calls a method of a model in the worker. The first value is a picture or examples, and the last may be options. */
export function callRemote(thread: Thread<ModelWorker>, model: number, method: string, given: unknown[]) {
  const id = ++lastId;
  const values = given.slice(0, given.findLastIndex((value) => value !== undefined) + 1);
  const last = values.length > 1 ? values.at(-1) : undefined;
  const {
    plain,
    callbacks = {},
    signal,
  } = isOptions(last) ? splitOptions(last) : ({} as Partial<ReturnType<typeof splitOptions>>);
  if (plain) values[values.length - 1] = plain;
  const [first] = values;
  const feed = isExamples(first) && !isFile(first) ? new ExampleFeed(first) : undefined;
  const names = Object.keys(callbacks);
  const stoppable = plain !== undefined && (signal !== undefined || feed !== undefined || names.length > 0);

  function send(image?: Image) {
    const examples = feed && { length: feed.length };
    const call: Call = {
      id,
      model,
      method,
      values: [image, ...values.slice(1)],
      callbacks: names,
      stoppable,
      examples,
    };
    return thread.ask((worker) => worker.run(moving(call, image ? [image.data.buffer as ArrayBuffer] : [])));
  }
  async function start() {
    if (feed) return send();
    if (!isImage(first)) {
      const image = await decodeImage(first as ImageSource);
      return pending.has(id) ? send(image) : undefined;
    }
    sizeOf(first);
    return send(copyImage(first));
  }

  const run = () =>
    new Promise((resolve, reject) => {
      function fail(error: unknown) {
        pending.delete(id);
        reject(error);
      }
      pending.set(id, { callbacks, feed, fail });
      start().then(resolve, reject);
    });
  return untilAborted(signal, run)
    .catch((error) => {
      if (stoppable) thread.tell((worker) => worker.stop(id));
      throw error;
    })
    .finally(() => {
      pending.delete(id);
      feed?.close();
    });
}
