import { decodeImage } from "../index.ts";
import { loadOn } from "../loading/load.ts";
import { localHost } from "../model.ts";
import { runtimeLoader } from "../runtime/loader.ts";
import { TRAINING_WASM, type TrainingHost } from "./host.ts";
import { Learner } from "./learner.ts";
import type { TrainerOptions } from "./types.ts";

const startTraining = runtimeLoader({
  glue: { fixed: () => import("#generated/training-fixed"), relaxed: () => import("#generated/training-relaxed") },
  wasm: TRAINING_WASM,
});

/** Trains on this thread. The training build holds the core too, so its models need no further download. */
export async function startHere(options: TrainerOptions): Promise<TrainingHost> {
  const runtime = await startTraining(options);
  const models = localHost(runtime, decodeImage);
  return {
    summarise: models.summarise,
    open: (origin) => new Learner(runtime, origin),
    decode: decodeImage,
    load: (file) => loadOn(async () => models, file, {}),
  };
}
