// The script of the worker that trains. Emscripten's glue stands in front of it.
import type { MainModule } from "#generated/training-fixed";
import type { ModelFile } from "../loading/model-file.ts";
import { type Build, instantiate, type Runtime } from "../runtime/instance.ts";
import { serve } from "../worker/serve.ts";
import type { Plan } from "./blueprint.ts";
import { Learner } from "./learner.ts";

declare const createModule: Build<MainModule>["createModule"];

let runtime: Runtime<MainModule>;
let lastId = 0;
const learners = new Map<number, Learner>();

const functions = {
  async start(build: Omit<Build, "createModule">) {
    runtime = await instantiate({ ...build, createModule });
  },

  summarise: (bytes: Uint8Array) => runtime.call((wasm) => wasm.summarise(bytes)),

  open(origin: ModelFile | Plan) {
    learners.set(++lastId, new Learner(runtime, origin));
    const methods = Object.getOwnPropertyNames(Learner.prototype).filter((name) => name !== "constructor");
    return { id: lastId, methods };
  },

  call(id: number, method: string, value: unknown): unknown {
    const learner = learners.get(id) as Learner;
    if (method === "dispose") learners.delete(id);
    return Reflect.get(learner, method).call(learner, value);
  },
};

export type TrainingWorker = typeof functions;

serve(functions);
