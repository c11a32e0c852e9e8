// Training the default convolutional model on the sample digits.
import type * as TensorFlow from "@tensorflow/tfjs";
import type { Model } from "fgsm-wasm";
import type { Layer, TrainOptions } from "fgsm-wasm/training";
import { cutSheet, type LabelledTile } from "../../../models/samples/sheet.ts";
import { type Contender, samplerOf, timeOnce } from "../harness/timing.ts";
import { loadTensorFlow } from "./peers/load-tensorflow.ts";
import { fetchBytes } from "./peers/peer.ts";

const BATCH = 32;
const LEARNING_RATE = 0.001;
/** The steps whose losses are compared. */
const CHECKED_STEPS = 3;
/** Ours are timed this many to a call, so that preparing the call counts for little. */
const STEPS_PER_CALL = 20;

/** PGD costs 40 gradients a digit. */
const PGD_DIGITS = 500;

async function start() {
  const { decodeImage } = await import("fgsm-wasm");
  const index = await (await fetch("/models/samples/mnist.json")).json();
  const digits = cutSheet(await decodeImage(await fetchBytes("/models/samples/mnist.png")), index);
  const create = async () => (await import("fgsm-wasm/training")).createTrainer({ architecture: "cnn" });
  return { ...digits, create };
}

const pixelsOf = ({ image }: LabelledTile) => new Float32Array(image.data).map((level) => level / 255);

async function errorsOf(model: Model, test: LabelledTile[], epsilon: number) {
  const examples = test.map((tile) => ({ ...tile, image: { ...tile.image, data: pixelsOf(tile) } }));
  const [clean, fgsm] = await model.evaluate(examples, { method: "fgsm", epsilons: [0, epsilon] });
  const [pgd] = await model.evaluate(examples.slice(0, PGD_DIGITS), { method: "pgd", steps: 40, epsilons: [epsilon] });
  return { clean: 1 - clean!.accuracy, fgsm: 1 - fgsm!.accuracy, pgd: 1 - pgd!.accuracy };
}

/** How long a stage of training took, and the errors on the held-out digits after it. */
export interface Stage {
  ms: number;
  clean: number;
  fgsm: number;
  pgd: number;
}

/** Trains one new model through the stages. The first stage's time includes importing the library. */
export async function stages(recipes: TrainOptions[], epsilon: number) {
  const { train, test, create } = await start();
  let trainer: Awaited<ReturnType<typeof create>> | undefined;
  const results: Stage[] = [];
  for (const options of recipes) {
    const ms = await timeOnce(async () => {
      trainer ??= await create();
      await trainer.train(train, options);
    });
    results.push({ ms, ...(await errorsOf(await trainer!.model(), test, epsilon)) });
  }
  return results;
}

/** Its output is the first losses. */
export async function ourStep(): Promise<Contender<number[]>> {
  const { train, create } = await start();
  const trainer = await create();
  const batch = train.slice(0, BATCH);
  const options = { batchSize: BATCH, learningRate: LEARNING_RATE, schedule: "constant" } as const;
  const losses: number[] = [];
  await trainer.train(batch, { ...options, steps: CHECKED_STEPS, onStep: ({ loss }) => losses.push(loss) });
  const sample = samplerOf(() => trainer.train(batch, { ...options, steps: STEPS_PER_CALL }));
  return { output: losses, sample: async (sliceMs) => (await sample(sliceMs)) / STEPS_PER_CALL };
}

type Images = TensorFlow.Tensor4D;

/** The wasm back end lacks the kernel for a convolution's weight gradient, which is itself a convolution. */
function convolveWithWrittenGradient(tf: typeof TensorFlow, x: Images, kernel: Images, first: boolean): Images {
  const withGradient = tf.customGrad((...values) => {
    (values.at(-1) as TensorFlow.GradSaveFunc)([x, kernel]);
    return {
      value: tf.conv2d(x, kernel, 1, "same"),
      gradFunc(cotangent: Images, saved) {
        const [images, weights] = saved as [Images, Images];
        const byKernel = tf.conv2d(tf.transpose(images, [3, 1, 2, 0]), tf.transpose(cotangent, [1, 2, 0, 3]), 1, 2);
        const byImages = () => tf.conv2d(cotangent, tf.transpose(tf.reverse(weights, [0, 1]), [0, 1, 3, 2]), 1, "same");
        return [tf.transpose(byKernel, [1, 2, 0, 3]), ...(first ? [] : [byImages()])];
      },
    };
  });
  return first ? withGradient(kernel) : withGradient(kernel, x);
}

/** The same network from the same weights, on the same batch, with Adam. It has no losses if a kernel is missing. */
export async function tensorFlowStep(backEnd: "wasm" | "cpu", written: boolean): Promise<Contender<number[]>> {
  const { train, create } = await start();
  const tf = await loadTensorFlow(backEnd);
  const layers = (await (await create()).weights()).map(({ shape, weights, bias }: Layer) => ({
    kernel: tf.variable(
      shape[1] === 1
        ? tf.transpose(tf.tensor(weights, [shape[0]!, shape[3]!]))
        : tf.transpose(tf.tensor(weights, shape), [1, 2, 3, 0]),
    ),
    bias: tf.variable(tf.tensor(bias)),
  }));
  const batch = train.slice(0, BATCH);
  const images = tf.tensor4d(
    batch.flatMap((tile) => [...pixelsOf(tile)]),
    [BATCH, 28, 28, 1],
  );
  const labels = tf.oneHot(
    batch.map(({ label }) => label),
    10,
  );
  const optimizer = tf.train.adam(LEARNING_RATE, 0.9, 0.999, 1e-8);

  function loss(): TensorFlow.Scalar {
    const logits = layers.reduce<TensorFlow.Tensor>((x, { kernel, bias }, index) => {
      if (kernel.rank === 2) {
        const sums = tf.matMul(x.reshape([BATCH, -1]), kernel).add(bias);
        return index === layers.length - 1 ? sums : tf.relu(sums);
      }
      const sums = written
        ? convolveWithWrittenGradient(tf, x as Images, kernel as Images, index === 0)
        : tf.conv2d(x as Images, kernel as Images, 1, "same");
      return tf.maxPool(tf.relu(sums.add<Images>(bias)), 2, 2, "valid");
    }, images);
    return tf.losses.softmaxCrossEntropy(labels, logits);
  }
  const step = () => tf.tidy(() => optimizer.minimize(loss, true)!.dataSync()[0]!);
  try {
    return { output: Array.from({ length: CHECKED_STEPS }, step), sample: samplerOf(step) };
  } catch (error) {
    if (String(error).includes("not registered for backend")) return { output: [], sample: async () => Infinity };
    throw error;
  }
}
