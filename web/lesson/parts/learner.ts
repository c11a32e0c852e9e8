import type { Blueprint, Trainer } from "fgsm-wasm/training";
import type { Field } from "./pictures.ts";

export const THREE_OR_SEVEN: Blueprint = { architecture: "logistic", labels: ["3", "7"] };

/** The training code is a download of its own, so it waits until a figure needs it. */
export async function newTrainer(blueprint: Blueprint): Promise<Trainer> {
  const { createTrainer } = await import("fgsm-wasm/training");
  return createTrainer(blueprint, { worker: true });
}

/** Lends `use` something that has to be disposed of afterwards. */
export async function borrow<Resource extends { dispose(): void }, Result>(
  pending: Promise<Resource>,
  use: (resource: Resource) => Promise<Result>,
): Promise<Result> {
  const resource = await pending;
  try {
    return await use(resource);
  } finally {
    resource.dispose();
  }
}

/** The weights of a model with one neuron, laid out like its input. */
export async function weightField(trainer: Trainer): Promise<Field> {
  const [layer] = await trainer.weights();
  return { data: layer?.weights ?? new Float32Array(), width: trainer.input.width, height: trainer.input.height };
}
