import fc from "fast-check";
import { loadModel } from "fgsm-wasm";
import imagenet from "fgsm-wasm/models/imagenet";
import { createTrainer } from "fgsm-wasm/training";
import * as ort from "onnxruntime-web";
import { expect, test } from "vitest";
import { product, relativeError } from "../core/support/numbers.ts";
import { CASES } from "../core/support/operator-cases.ts";
import { type Piece, PieceWriter } from "../core/support/probe.ts";
import { Random } from "../core/support/random.ts";
import { randomGraph } from "../core/support/random-graph.ts";
import { ModelProto } from "../support/onnx.ts";
import { asFloats, digits, fixture, newTrainer, owned } from "./support.ts";

const operatorsOf = (file: Uint8Array) => ModelProto.decode(file).graph!.node!.map(({ opType }) => opType);

async function onnxruntimeLogits(file: Uint8Array, planes: Float32Array, dims: number[]): Promise<Float32Array> {
  // Its optimiser folds a Pad into a MaxPool even where that changes the result.
  const session = await ort.InferenceSession.create(file, { graphOptimizationLevel: "disabled" });
  const { logits } = await session.run({ image: new ort.Tensor(planes, dims) });
  await session.release();
  return logits!.data as Float32Array;
}

test.for([
  ["logistic", "Flatten Gemm"],
  ["mlp", "Flatten Gemm Relu Gemm"],
  ["cnn", "Conv Relu MaxPool Conv Relu MaxPool Flatten Gemm Relu Gemm"],
] as const)("a %s model is saved as %s, which onnxruntime runs on a batch", async ([architecture, operators]) => {
  const trainer = await newTrainer({ architecture });
  await trainer.train(
    digits.train.filter(({ label }) => label < 2),
    { steps: 5 },
  );
  const file = await trainer.save();
  expect(operatorsOf(file).join(" ")).toBe(operators);

  const model = owned(await loadModel(file));
  const images = digits.test.slice(0, 3).map(({ image }) => asFloats(image));
  const ours = await Promise.all(images.map(async (image) => [...(await model.classify(image)).logits]));
  const planes = Float32Array.from(images.flatMap(({ data }) => [...data]));
  expect(relativeError(ours.flat(), await onnxruntimeLogits(file, planes, [3, 1, 28, 28]))).toBeLessThan(1e-5);
  expect(await (await newTrainer(file)).weights()).toEqual(await trainer.weights());
});

test("a saved model keeps its labels, normalisation and way of resizing", async () => {
  const photo = new URL("../../models/samples/photos/espresso.jpg", import.meta.url);
  const original = owned(await loadModel(imagenet));
  const saved = owned(await loadModel(await (await newTrainer(imagenet)).save()));
  expect(saved.labels).toEqual(original.labels);
  expect(relativeError((await saved.classify(photo)).logits, (await original.classify(photo)).logits)).toBeLessThan(
    1e-4,
  );
});

test.for(["grouped", "residual"])(
  "pooling is no trainable layer of the %s network, before or after saving",
  async (name) => {
    const trainer = await newTrainer(fixture(name), { normalize: "none" });
    const layers = operatorsOf(fixture(name)).filter((type) => type === "Conv" || type === "Gemm");
    expect(await trainer.weights()).toHaveLength(layers.length);
    expect(await (await newTrainer(await trainer.save())).weights()).toEqual(await trainer.weights());
  },
);

test("a model without weights is refused", async () => {
  const onnx = new PieceWriter();
  const file = onnx.encode({ image: [1, 1, 2, 2] }, { [onnx.node("Flatten", ["image"])]: [1, 4] });
  const refusal = { code: "unsupported-model", message: expect.stringContaining("nothing to train") };
  await expect(createTrainer(file, { normalize: "none" })).rejects.toMatchObject(refusal);
});

/** The piece behind a convolution, which gives it something to train. */
function classifierOf({ dims, build, opset, seed }: Piece) {
  const isImage = dims.length === 4 && dims[0] === 1;
  const [channels, height, width] = isImage ? (dims.slice(1) as [number, number, number]) : [1, 1, product(dims)];
  const onnx = new PieceWriter(seed);
  const features = onnx.node("Conv", ["image", onnx.weights([channels, 1, 1, 1]), onnx.weights([channels], -0.2, 0.2)]);
  const row = onnx.reshape(build(onnx, onnx.reshape(onnx.node("Tanh", [features]), ...dims)), 1, -1);
  // The product keeps a last Sigmoid or Softmax from being taken off.
  const logits = onnx.node("Mul", [row, onnx.scalar(1)]);
  return {
    file: onnx.encode({ image: [1, 1, height, width] }, { [logits]: [1, "classes"] }, { opset }),
    height,
    width,
  };
}

async function expectTrainsAndSaves(piece: Piece): Promise<void> {
  const { file, height, width } = classifierOf(piece);
  const random = new Random(1);
  const images = [0, 1, 2].map(() => ({ data: random.floats(height * width, 0, 1), width, height }));
  const original = owned(await loadModel(file, { normalize: "none" }));
  const trainer = await newTrainer(original);

  const image = images[0]!;
  const { logits } = await original.classify(image);
  const saved = await onnxruntimeLogits(await trainer.save(), image.data, [1, 1, height, width]);
  expect(relativeError(saved, logits, 1e-2)).toBeLessThan(1e-4);
  expect(relativeError((await owned(await trainer.model()).classify(image)).logits, logits, 1e-2)).toBeLessThan(1e-4);

  let expected = 0;
  for (const each of images) expected += (await original.gradient(each, { label: 0 })).loss / images.length;
  const { loss } = await trainer.train(
    images.map((each) => ({ image: each, label: 0 })),
    { steps: 1 },
  );
  expect(relativeError([loss], [expected], 1e-2)).toBeLessThan(1e-4);
}

test.for(CASES)("a model with %s trains in batches and is saved unchanged", ([, piece]) => expectTrainsAndSaves(piece));

test("random graphs train in batches and are saved unchanged", async () => {
  const graphs = fc.noShrink(fc.noBias(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 14 }))));
  const property = fc.asyncProperty(graphs, ([seed, length]) => expectTrainsAndSaves(randomGraph(seed, length)));
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
