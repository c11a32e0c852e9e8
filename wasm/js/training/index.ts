import { untilAborted } from "../abort.ts";
import { checkObject, flag } from "../checks.ts";
import { originOf } from "../loading/load.ts";
import { readModelFile } from "../loading/model-file.ts";
import { importChunk } from "../runtime/chunk.ts";
import type { Model, ModelSource } from "../types.ts";
import { isBlueprint, planOf } from "./blueprint.ts";
import type { TrainingHost } from "./host.ts";
import { startHere } from "./local-host.ts";
import { trainerOf } from "./trainer.ts";
import type { Blueprint, Trainer, TrainerOptions } from "./types.ts";

export type { Example } from "../attacks/types.ts";
export type * from "./types.ts";

async function startHost(options: TrainerOptions): Promise<TrainingHost> {
  if (!flag("worker", options.worker)) return startHere(options);
  return (await importChunk("the training worker", () => import("./worker-host.ts"))).startWorker(options);
}

async function fromBlueprint(blueprint: Blueprint, options: TrainerOptions): Promise<Trainer> {
  const plan = planOf(blueprint, options);
  const host = await startHost(options);
  return trainerOf(host, await host.open(plan), "new");
}

async function fromModel(start: Model | ModelSource, given: TrainerOptions): Promise<Trainer> {
  const origin = originOf(start as Model);
  const options = { ...origin?.options, ...given };
  const starting = startHost(options);
  const source = origin?.source ?? (start as ModelSource);
  const [host, file] = await Promise.all([
    starting,
    readModelFile(source, options, async (bytes) => (await starting).summarise(bytes)),
  ]);
  return trainerOf(host, await host.open(file), "loaded");
}

/**
 * Makes a model that can be trained: a new one from a blueprint such as `{ architecture: "cnn" }`, or a copy of a
 * loaded model or of anything that `loadModel` takes. Call `dispose` on it when done.
 */
export async function createTrainer(
  start: Blueprint | Model | ModelSource,
  options: TrainerOptions = {},
): Promise<Trainer> {
  checkObject("options", options, "{ worker: true }");
  const create = () => (isBlueprint(start) ? fromBlueprint(start, options) : fromModel(start, options));
  return untilAborted(options.signal, create, (trainer) => trainer.dispose());
}
