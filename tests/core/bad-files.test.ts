import { FgsmError, type LoadOptions, loadModel } from "fgsm-wasm";
import mnist from "fgsm-wasm/models/mnist";
import { afterAll, describe, expect, test } from "vitest";
import { encodeModel, type ModelMessage, OnnxWriter, TensorProto } from "../support/onnx.ts";

const Type = TensorProto.DataType;
const digit = { data: new Uint8Array(28 * 28).fill(99), width: 28, height: 28 };
const bystander = await loadModel(mnist);
const verdict = await bystander.classify(digit);

afterAll(async () => {
  expect(await bystander.classify(digit)).toEqual(verdict);
  bystander.dispose();
});

async function expectRefusal(file: Uint8Array, code: string, message: RegExp, options: LoadOptions = {}) {
  const error = await loadModel(file, { normalize: "none", ...options }).catch((reason: unknown) => reason);
  expect(error).toBeInstanceOf(FgsmError);
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
}

/** A model of one image and one output, which `spoil` may change before it is written. */
function fileWith(build: (onnx: OnnxWriter) => string, spoil = (_: ModelMessage): unknown => undefined): Uint8Array {
  const onnx = new OnnxWriter();
  const model = onnx.model({ image: [1, 3, 4, 4] }, { [build(onnx)]: [1, "n"] });
  spoil(model);
  return encodeModel(model);
}

const pooled = (onnx: OnnxWriter, x = "image") => onnx.node("GlobalAveragePool", [x]);
const ones = (onnx: OnnxWriter, ...dims: number[]) =>
  onnx.constant(new Float32Array(dims.reduce((a, b) => a * b)).fill(1), dims);

test.each<[string, string, RegExp]>([
  ["nothing", "", /empty/],
  ["an HTML page", "\xef\xbb\xbf\n<!DOCTYPE html><title>404</title>", /HTML page.*raw file/],
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n", /git lfs pull/],
  ["a PyTorch checkpoint", "PK\x03\x04\0\0\x08\x08archive/data.pkl", /PyTorch.*torch\.onnx\.export/],
  ["an old PyTorch checkpoint", "\x80\x02\x8a\nl\xfc\x9cF\xf9 j\xa8P\x19.", /PyTorch/],
  ["safetensors", '\x08\x01\0\0\0\0\0\0{"w":{"dtype":"F32","data_offsets":[0,4]}}', /safetensors/],
  ["a .keras file", 'PK\x03\x04\x14\0metadata.json{"keras_version": "3.8.0"}', /Keras.*model\.export/],
  ["an .h5 file", "\x89HDF\r\n\x1a\n\0\0", /Keras/],
  ["a TFLite file", "\x1c\0\0\0TFL3\x14\0", /TensorFlow Lite.*tf2onnx/],
  ["a TensorFlow.js file", '{"format":"layers-model","modelTopology":{}}', /TensorFlow\.js.*tf2onnx/],
  ["a configuration", '{"id2label":{}}', /JSON/],
  ["a gzip file", "\x1f\x8b\x08\0", /archive.*Unpack/],
  ["a JPEG", "\xff\xd8\xff\xe0\0\x10JFIF", /an image/],
  ["plain text", "Not Found", /not an ONNX file/],
])("%s is named for what it is", (_, content, message) =>
  expectRefusal(Buffer.from(content, "latin1"), "invalid-model", message),
);

test("a file cut anywhere says so", async () => {
  const file = fileWith((onnx) => pooled(onnx, onnx.node("Conv", ["image", ones(onnx, 2, 3, 1, 1)])));
  for (let length = 1; length < file.length; length++) {
    await expectRefusal(file.subarray(0, length), "invalid-model", /cut short.*again/);
  }
});

test.each([-6, -1, 0])("a field of 2³² + %d bytes does not wrap around", (beyond) => {
  const length = [0, 7, 14, 21, 28].map(
    (shift) => (Math.floor((2 ** 32 + beyond) / 2 ** shift) % 128) + (shift < 28 ? 128 : 0),
  );
  return expectRefusal(Uint8Array.of(0x08, 0x08, 0x42, ...length, 0, 0), "invalid-model", /ends in the middle/);
});

describe("a broken graph", () => {
  const conv = (attributes = {}, dims = [2, 3, 1, 1]) =>
    fileWith((onnx) => pooled(onnx, onnx.node("Conv", ["image", ones(onnx, ...dims)], attributes)));
  const plus = (stored: Parameters<OnnxWriter["tensor"]>[0]) =>
    fileWith((onnx) => pooled(onnx, onnx.node("Add", ["image", onnx.tensor({ dataType: Type.FLOAT, ...stored })])));

  test.each<[string, Uint8Array, RegExp]>([
    ["a cycle", fileWith((onnx) => onnx.node("Relu", [onnx.node("Add", ["image", "Relu1:0"])])), /cycle/],
    ["a tensor from nowhere", fileWith((onnx) => pooled(onnx, "gone")), /nothing produces the tensor "gone"/],
    ["a name used twice", fileWith(pooled, ({ graph }) => graph!.node!.push(graph!.node![0]!)), /two tensors/],
    ["a missing input", fileWith((onnx) => onnx.node("Conv", ["image"])), /Conv "Conv0": input 1 is missing/],
    ["wrong channels", conv({}, [2, 4, 1, 1]), /Conv "Conv0": expected 4 input channels, got shape \[1, 3, 4, 4\]/],
    ["a stride of 0", conv({ strides: [0, 1] }), /from 1 to .*got 0/],
    ["a kernel larger than the image", conv({}, [2, 3, 5, 5]), /too small/],
    ["a wrong reshape", fileWith((onnx) => onnx.reshape("image", 1, 47)), /\[1, 3, 4, 4\] to \[1, 47\]/],
    ["shapes that do not broadcast", plus({ dims: [3], floatData: [1, 2, 3] }), /do not broadcast/],
    ["too few weights", plus({ dims: [4], floatData: [1] }), /"constant0".*needs 16 bytes, got 4/],
    ["a promise of 800 MB of weights", plus({ dims: [200_000_000] }), /needs 800000000 bytes, got 0/],
  ])("with %s is invalid", (_, file, message) => expectRefusal(file, "invalid-model", message));

  test.each([Number.NaN, Number.POSITIVE_INFINITY])("with a weight of %d names the tensor", (weight) =>
    expectRefusal(plus({ dims: [4], floatData: [1, weight, 1, 1] }), "not-finite", /"constant0".*NaN or infinity/),
  );

  test("with a negative variance is not finite", () => {
    const statistics = (onnx: OnnxWriter) =>
      [1, 1, 1, -1].map((value) => onnx.constant(new Float32Array(3).fill(value)));
    const file = fileWith((onnx) => pooled(onnx, onnx.node("BatchNormalization", ["image", ...statistics(onnx)])));
    return expectRefusal(file, "not-finite", /negative variance/);
  });

  test("with a cut weights file gives both lengths", () => {
    const entries = { location: "weights.data", offset: "8" };
    const externalData = Object.entries(entries).map(([key, value]) => ({ key, value }));
    const options = { externalData: { "weights.data": new Uint8Array(20) } };
    const file = plus({ dims: [4], externalData, dataLocation: 1 });
    return expectRefusal(file, "invalid-model", /"weights.data" is cut short.*24 bytes, got 20/, options);
  });

  test.each<[string, Uint8Array, RegExp]>([
    ["a size that wraps 32 bits", plus({ dims: [65_536, 65_536] }), /over the limit/],
    ["a size that wraps 64 bits", plus({ dims: [2 ** 32, 2 ** 32] }), /over the limit/],
    [
      "a huge activation",
      fileWith((onnx) => onnx.node("Tile", ["image", onnx.integers(1, 1, 40_000, 40_000)])),
      /over the limit/,
    ],
    [
      "a huge constant",
      fileWith((onnx) => onnx.node("ConstantOfShape", [onnx.integers(16_000, 16_000)])),
      /far more constants/,
    ],
    [
      "a huge convolution",
      fileWith((onnx) => onnx.node("Conv", ["image", ones(onnx, 1, 3, 99, 99)], { pads: Array(4).fill(4000) })),
      /multiplications/,
    ],
    [
      "too many nodes",
      fileWith((onnx) => Array.from({ length: 50_001 }).reduce<string>((x) => onnx.node("Relu", [x]), "image")),
      /50000 nodes/,
    ],
  ])("with %s is too large", (_, file, message) => expectRefusal(file, "too-large", message));
});

describe("a sound model that cannot be attacked", () => {
  const chain = (...operators: string[]) =>
    fileWith((onnx) => operators.reduce((x, op) => onnx.node(op, [x]), "image"));
  const withPorts = (inputs: Record<string, number[]>, ...outputs: string[]) => {
    const onnx = new OnnxWriter();
    for (const name of outputs) onnx.nodes.push({ opType: "Relu", input: ["image"], output: [name] });
    return onnx.encode(inputs, Object.fromEntries(outputs.map((name) => [name, []])));
  };

  test.each<[string, Uint8Array, RegExp]>([
    [
      "lists every unsupported operator once",
      chain("LSTM", "Relu", "Sin", "LSTM", "Einsum"),
      /: "LSTM", "Sin", "Einsum"\./,
    ],
    [
      "names an operator's domain",
      fileWith(pooled, ({ graph }) => Object.assign(graph!.node![0]!, { domain: "com.x" })),
      /"com\.x\.Global/,
    ],
    ["asks for the float model if quantised", chain("QuantizeLinear", "DequantizeLinear"), /no gradient.*float model/],
    ["is incomplete from tf2onnx", chain("StatefulPartitionedCall"), /run_functions_eagerly/],
    ["is a detector by its operators", chain("NonMaxSuppression"), /object detector/],
    [
      "is a detector by its outputs",
      withPorts({ image: [1, 3, 4, 4] }, "boxes", "scores"),
      /"boxes", "scores".*detector/,
    ],
    ["is a detector by its output's shape", chain("Relu"), /shape \[1, 3, 4, 4\].*detector/],
    ["has two inputs", withPorts({ image: [1, 4], text: [1, 4] }, "logits"), /2 inputs/],
    ["takes video", withPorts({ image: [1, 3, 8, 4, 4] }, "logits"), /not an image/],
    ["ignores the image", fileWith((onnx) => ones(onnx, 1, 3)), /depends on the image/],
    ["rounds the image", chain("Floor"), /Floor "Floor0".*depends on the image/],
    [
      "is of opset 6",
      fileWith(pooled, (model) => Object.assign(model, { opsetImport: [{ version: 6 }] })),
      /opset 6.*7/,
    ],
    [
      "was exported in training mode",
      fileWith((onnx) =>
        onnx.node("BatchNormalization", ["image", ...Array(4).fill(ones(onnx, 3))], { training_mode: 1 }),
      ),
      /model\.eval\(\)/,
    ],
  ])("%s", (_, file, message) => expectRefusal(file, "unsupported-model", message));
});
