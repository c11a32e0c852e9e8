import * as main from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { createTrainer } from "fgsm-wasm/training";
import * as worker from "fgsm-wasm/worker";
import { attack } from "./attack.js";

/** Whether a model learns to tell black from white. */
async function train() {
  const input = { width: 2, height: 2, channels: 1 };
  const examples = [0, 1].map((label) => ({ image: { ...input, data: new Uint8Array(4).fill(255 * label) }, label }));
  const trainer = await createTrainer({ architecture: "linear", labels: 2, input });
  const { accuracy } = await trainer.train(examples, { steps: 100, batchSize: 2, learningRate: 0.1 });
  trainer.dispose();
  return accuracy > 0.9;
}

export const everyEntry = async (photo) => ({
  main: await attack(main, imagenet, photo),
  worker: await attack(worker, imagenet, photo),
  trained: await train(),
});
