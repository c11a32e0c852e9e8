import type { Decode } from "../loaded-model.ts";
import type { ModelFile, Summarise } from "../loading/model-file.ts";
import type { Chunks } from "../runtime/variant.ts";
import type { Model } from "../types.ts";
import type { Plan } from "./blueprint.ts";
import type { Learner } from "./learner.ts";

/** A `Learner` on this thread or another. */
export type LearnerCalls = {
  [Name in keyof Learner]: (
    ...values: Parameters<Learner[Name]>
  ) => ReturnType<Learner[Name]> | Promise<ReturnType<Learner[Name]>>;
};

/** Where training runs. */
export interface TrainingHost {
  summarise: Summarise;
  open(origin: ModelFile | Plan): LearnerCalls | Promise<LearnerCalls>;
  decode: Decode;
  /** Loads a saved file as an ordinary model. */
  load(file: Uint8Array): Promise<Model>;
}

export const TRAINING_WASM: Chunks<{ wasm: string }> = {
  fixed: () => import("#generated/training-fixed-wasm"),
  relaxed: () => import("#generated/training-relaxed-wasm"),
};
