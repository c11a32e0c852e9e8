import { importChunk, shared } from "../runtime/chunk.ts";
import { chooseBuild, downloadWasm, importVariant } from "../runtime/variant.ts";
import { decodeImage, loadModel } from "../worker/index.ts";
import { Thread } from "../worker/thread.ts";
import { type LearnerCalls, TRAINING_WASM, type TrainingHost } from "./host.ts";
import type { TrainingWorker } from "./training-worker.ts";
import type { TrainerOptions } from "./types.ts";

const SCRIPT = {
  fixed: () => import("#generated/training-fixed-script"),
  relaxed: () => import("#generated/training-relaxed-script"),
};

const hosts = new Map<string, Promise<TrainingHost>>();

/** Trains in a worker, which all trainers share. Their models run in another, so attacks need not wait for training. */
export async function startWorker(options: TrainerOptions): Promise<TrainingHost> {
  const { simd } = chooseBuild({ simd: options.simd });
  return shared(hosts, simd, async () => {
    const [glue, code, wasm] = await Promise.all([
      importVariant(SCRIPT, simd),
      importChunk("the training worker's code", () => import("./training-worker.ts?script")),
      downloadWasm(TRAINING_WASM, simd),
    ]);
    const thread = new Thread<TrainingWorker>(`${glue.script};\n${code.default}`, {}, () => hosts.delete(simd));
    await thread.ask((worker) => worker.start({ wasm, simd, threads: 1 }));
    return {
      summarise: (bytes) => thread.ask((worker) => worker.summarise(bytes)),
      async open(origin) {
        const { id, methods } = await thread.ask((worker) => worker.open(origin));
        const remote = methods.map((name) => [
          name,
          (value: unknown) => thread.ask((worker) => worker.call(id, name, value)),
        ]);
        return Object.fromEntries(remote) as LearnerCalls;
      },
      decode: decodeImage,
      load: (file) => loadModel(file, { simd }),
    };
  });
}
