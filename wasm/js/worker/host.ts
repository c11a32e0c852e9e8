import type { Host } from "../loading/load.ts";
import { importChunk, shared } from "../runtime/chunk.ts";
import { CORE_SCRIPT, CORE_WASM } from "../runtime/core.ts";
import { chooseBuild, downloadWasm, importVariant } from "../runtime/variant.ts";
import { disposedError } from "../turns.ts";
import type { LoadOptions, Model } from "../types.ts";
import { moving } from "./channel.ts";
import type { ModelWorker } from "./model-worker.ts";
import type { ModelRecord } from "./protocol.ts";
import { caller, callRemote } from "./remote-call.ts";
import { Thread } from "./thread.ts";

function remoteModel(thread: Thread<ModelWorker>, { id, methods, input, labels, ...build }: ModelRecord): Model {
  let disposed = false;
  const remote =
    (method: string) =>
    async (...values: unknown[]) => {
      if (disposed) throw disposedError();
      return callRemote(thread, id, method, values);
    };
  return {
    ...Object.fromEntries(methods.map((method) => [method, remote(method)])),
    ...build,
    input: Object.freeze(input),
    labels: Object.freeze(labels),
    dispose() {
      disposed = true;
      thread.tell((worker) => worker.dispose(id));
    },
  } as Model;
}

const hosts = new Map<string, Promise<Host>>();

/** The worker that runs models on the build that suits the options: one for all who get that build. */
export async function workerHost(options: LoadOptions): Promise<Host> {
  const { variant, simd, threads } = chooseBuild(options);
  const key = `${simd} ${threads}`;
  return shared(hosts, key, async (): Promise<Host> => {
    const [{ script }, code, wasm] = await Promise.all([
      importVariant(CORE_SCRIPT, variant),
      importChunk("the worker's code", () => import("./model-worker.ts?script")),
      downloadWasm(CORE_WASM, variant),
    ]);
    const thread = new Thread<ModelWorker>(`${script};\n${code.default}`, caller, () => hosts.delete(key));
    await thread.ask((worker) => worker.start({ wasm, simd, threads, script: threads > 1 ? script : undefined }));
    return {
      summarise: (bytes) => thread.ask((worker) => worker.summarise(bytes)),
      async open(file) {
        const buffers = [file, ...file.externalData].map(({ bytes }) => bytes.buffer as ArrayBuffer);
        return remoteModel(thread, await thread.ask((worker) => worker.open(moving(file, buffers))));
      },
    };
  });
}
