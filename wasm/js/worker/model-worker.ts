// The script of the worker that runs models. Emscripten's glue stands in front of it.
import { FgsmError } from "../errors.ts";
import type { Host } from "../loading/load.ts";
import type { ModelFile } from "../loading/model-file.ts";
import { localHost } from "../model.ts";
import { type Build, instantiate } from "../runtime/instance.ts";
import { disposedError } from "../turns.ts";
import type { Model } from "../types.ts";
import type { Call, Caller, ModelRecord } from "./protocol.ts";
import { serve } from "./serve.ts";

declare const createModule: Build["createModule"];

let host: Host;
let lastId = 0;
const models = new Map<number, Model>();
const running = new Map<number, AbortController>();

/** The caller's thread decodes every picture, so whatever reaches this is no picture at all. */
const refuse = () => Promise.reject(new FgsmError("invalid-image", "image: expected { data, width, height }"));

async function* pullExamples(call: number): AsyncGenerator<unknown> {
  for (let batch = await caller.pull(call); batch.length > 0; batch = await caller.pull(call)) yield* batch;
}

const functions = {
  async start(build: Omit<Build, "createModule">) {
    host = localHost(await instantiate({ ...build, createModule }), refuse);
  },

  summarise: (bytes: Uint8Array) => host.summarise(bytes),

  async open(file: ModelFile): Promise<ModelRecord> {
    const model = await host.open(file);
    models.set(++lastId, model);
    const { input, labels, simd, threads } = model;
    const methods = Object.keys(model).filter((name) => typeof Reflect.get(model, name) === "function");
    return { id: lastId, input, labels, simd, threads, methods };
  },

  async run({ id, model, method, values, callbacks, stoppable, examples }: Call): Promise<unknown> {
    const target = models.get(model);
    if (!target) throw disposedError();
    const stop = new AbortController();
    const options = values.at(-1) as Record<string, unknown>;
    if (stoppable) options.signal = stop.signal;
    for (const name of callbacks)
      options[name] = (...reported: unknown[]) => void caller.callback.asEvent(id, name, reported);
    if (examples) values[0] = Object.assign(pullExamples(id), examples);
    running.set(id, stop);
    try {
      return await Reflect.get(target, method)(...values);
    } finally {
      running.delete(id);
    }
  },

  stop: (call: number) => running.get(call)?.abort(new Error("stopped")),

  dispose(model: number) {
    models.get(model)?.dispose();
    models.delete(model);
  },
};

export type ModelWorker = typeof functions;

const caller = serve<Caller>(functions);
