// The models of the experiments, each trained from scratch.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadModel, type Model } from "fgsm-wasm";
import { type Blueprint, createTrainer, type TrainOptions } from "fgsm-wasm/training";
import { root } from "../wasm/toolchain/host.ts";
import { cifar10, type Labelled, mnist, type Split } from "./data.ts";

export const EPSILON = 0.25;

export const threesAndSevens = (split: Split): Labelled[] =>
  mnist(split).flatMap(({ image, label }) => (label === 3 || label === 7 ? { image, label: label === 7 ? 1 : 0 } : []));

interface Recipe {
  blueprint: Blueprint;
  data(split: Split): Labelled[] | Promise<Labelled[]>;
  options: TrainOptions;
}

const SCHEDULE = { epochs: 8, batchSize: 100, learningRate: 0.002 };

/** Two layers of 240, like the paper's maxout network. The three networks differ only in their objective. */
const network = (adversarial?: TrainOptions["adversarial"]): Recipe => ({
  blueprint: { architecture: "mlp", hidden: [240, 240] },
  data: mnist,
  options: { ...SCHEDULE, adversarial },
});

const RECIPES = {
  softmax: { blueprint: { architecture: "linear" }, data: mnist, options: SCHEDULE },
  logistic: { blueprint: { architecture: "logistic", labels: ["3", "7"] }, data: threesAndSevens, options: SCHEDULE },
  plain: network(),
  adversarial: network({ method: "fgsm", epsilon: EPSILON }),
  noise: network({ method: "noise", epsilon: EPSILON }),
  cifar10: {
    blueprint: { architecture: "cnn", filters: [16, 32], input: { width: 32, height: 32, channels: 3 } },
    data: cifar10,
    options: { epochs: 2, learningRate: 0.002 },
  },
} satisfies Record<string, Recipe>;

export type ModelName = keyof typeof RECIPES;

const fileOf = (name: ModelName) => join(root, "build/experiments", `${name}.onnx`);

export async function train(name: ModelName): Promise<Model> {
  const { blueprint, data, options } = RECIPES[name];
  const trainer = await createTrainer(blueprint);
  await trainer.train(await data("train"), options);
  mkdirSync(dirname(fileOf(name)), { recursive: true });
  writeFileSync(fileOf(name), await trainer.save());
  trainer.dispose();
  return loadModel(fileOf(name));
}

/** The model that its own experiment last saved. */
export const trained = (name: ModelName): Promise<Model> =>
  existsSync(fileOf(name)) ? loadModel(fileOf(name)) : train(name);
