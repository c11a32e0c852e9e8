// How a file's input becomes an image, its output logits and its stored numbers weights.
import { type LoadOptions, loadModel } from "fgsm-wasm";
import { describe, expect, test } from "vitest";
import { bytesOf, encodeModel, OnnxWriter, type Ports, type TensorMessage, TensorProto } from "../support/onnx.ts";
import { product } from "./support/numbers.ts";

const Type = TensorProto.DataType;

/** Classifies an image whose interleaved values count up in steps of 1/64. */
async function run(file: Uint8Array, options: LoadOptions = {}) {
  const model = await loadModel(file, { normalize: { mean: 0, std: 1 / 64 }, ...options });
  const { width, height, channels } = model.input;
  const data = Float32Array.from({ length: width * height * channels }, (_, index) => index / 64);
  const { logits } = await model.classify({ data, width, height });
  model.dispose();
  return { size: [height, width, channels], logits: Array.from(logits) };
}

const counting = (length: number) => Array.from({ length }, (_, index) => index);
const planes = (pixels: number) => [0, 1, 2].flatMap((channel) => counting(pixels).map((pixel) => 3 * pixel + channel));

describe("the image reaches the graph in the file's layout", () => {
  function flattening(dims: Ports[string]) {
    const onnx = new OnnxWriter();
    return onnx.model({ image: dims }, { [onnx.reshape("image", 1, -1)]: [1, "n"] });
  }

  test.each<[string, Ports[string], number[], LoadOptions["inputSize"]?, boolean?]>([
    ["NCHW", [1, 3, 2, 4], [2, 4, 3], undefined, true],
    ["NHWC", ["n", 2, 4, 3], [2, 4, 3]],
    ["grey NCHW", [1, 1, 4, 3], [4, 3, 1]],
    ["grey NHWC", [1, 4, 5, 1], [4, 5, 1]],
    ["grey without a channel axis", ["n", 4, 5], [4, 5, 1]],
    ["CHW without a batch", [3, 2, 4], [2, 4, 3], undefined, true],
    ["HWC without a batch", [2, 4, 3], [2, 4, 3]],
    ["flat grey", ["n", 16], [4, 4, 1]],
    ["flat without a batch", [16], [4, 4, 1]],
    ["flat colour", [1, 12], [2, 2, 3], undefined, true],
    ["flat and not square", [1, 24], [2, 4, 3], [2, 4], true],
    ["an open size", ["n", 3, "h", "w"], [2, 5, 3], [2, 5], true],
    ["an open size in NHWC", ["n", "h", "w", 3], [2, 5, 3], [2, 5]],
    ["every extent open", ["n", "c", "h", "w"], [2, 2, 3], 2, true],
    ["a fixed batch", [8, 3, 2, 4], [2, 4, 3], undefined, true],
  ])("%s", async (_, dims, size, inputSize, planar) => {
    const logits = planar ? planes(product(size) / 3) : counting(product(size));
    expect(await run(encodeModel(flattening(dims)), { inputSize })).toEqual({ size, logits });
  });

  test("flat colour from Keras is interleaved", async () => {
    expect((await run(encodeModel({ ...flattening([1, 12]), producerName: "tf2onnx" }))).logits).toEqual(counting(12));
  });

  test("open channels are those of the first convolution", async () => {
    const onnx = new OnnxWriter();
    const scores = onnx.node("Conv", ["image", onnx.constant(new Float32Array(8).fill(1), [2, 1, 2, 2])]);
    const file = onnx.encode({ image: ["n", "c", "h", "w"] }, { [scores]: [1, 2, 1, 1] });
    expect(await run(file, { inputSize: 2 })).toEqual({ size: [2, 2, 1], logits: [6, 6] });
  });

  test("an input of bytes is cast like any other", async () => {
    const onnx = new OnnxWriter();
    const model = onnx.model({ image: [1, 4] }, { [onnx.node("Cast", ["image"], { to: Type.FLOAT })]: [1, 4] });
    model.graph!.input![0]!.type!.tensorType!.elemType = Type.UINT8;
    expect((await run(encodeModel(model))).logits).toEqual(counting(4));
  });

  test.each<[Ports[string], LoadOptions, RegExp]>([
    [["n", 3, "h", "w"], {}, /leaves its image size open.*inputSize/],
    [[1, 3, 8, 8], { inputSize: 4 }, /inputSize is 4×4.*fixed at 8×8/],
    [[1, 24], {}, /flat input.*inputSize/],
    [[1, 1, 4, 4], { normalize: { mean: [0, 0, 0], std: 1 } }, /3 values.*1 channel/],
  ])("%j with %j says which option to change", (dims, options, message) =>
    expect(run(encodeModel(flattening(dims)), options)).rejects.toMatchObject({
      code: "invalid-option",
      message: expect.stringMatching(message),
    }),
  );
});

describe("the logits are the scores before", () => {
  const shifted = (onnx: OnnxWriter, x: string) => onnx.node("Sub", [x, onnx.node("ReduceMax", [x], { axes: [1] })]);
  const normalised = (onnx: OnnxWriter, x: string) => onnx.node("Div", [x, onnx.node("ReduceSum", [x])]);

  test.each<[string, (onnx: OnnxWriter, x: string) => string]>([
    ["Softmax", (onnx, x) => onnx.node("Softmax", [x])],
    ["LogSoftmax", (onnx, x) => onnx.node("LogSoftmax", [x])],
    ["Sigmoid", (onnx, x) => onnx.node("Sigmoid", [x])],
    ["the Log of a Softmax", (onnx, x) => onnx.node("Log", [onnx.node("Softmax", [x])])],
    ["a Softmax that is spelled out", (onnx, x) => normalised(onnx, onnx.node("Exp", [shifted(onnx, x)]))],
    [
      "a Softmax between reshapes",
      (onnx, x) =>
        onnx.node("Identity", [onnx.reshape(onnx.node("Softmax", [onnx.reshape(x, 1, 4, 1, 1)], { axis: 1 }), 4)]),
    ],
  ])("%s", async (_, finish) => {
    const onnx = new OnnxWriter();
    const file = onnx.encode({ image: [1, 4] }, { [finish(onnx, "image")]: [1, 4] });
    expect((await run(file)).logits).toEqual(counting(4));
  });

  test("a Softmax over 21,843 classes", async () => {
    const onnx = new OnnxWriter();
    const scores = onnx.node("Mul", ["image", onnx.constant(Float32Array.from(counting(21_843)))]);
    const file = onnx.encode({ image: [1, 1] }, { [onnx.node("Softmax", [scores])]: [1, 21_843] });
    expect((await run(file, { normalize: { mean: -1, std: 1 } })).logits).toEqual(counting(21_843));
  });
});

test("of several outputs the one named logits counts, and the operators of the others do not matter", async () => {
  const onnx = new OnnxWriter();
  onnx.nodes.push({ opType: "Neg", input: ["image"], output: ["logits"] });
  const file = onnx.encode({ image: [1, 4] }, { [onnx.node("ArgMax", ["image"])]: [1], logits: [1, 4] });
  expect((await run(file)).logits.slice(1)).toEqual([-1, -2, -3]);
});

test("nodes may come in any order, and 40,000 of them in one chain", async () => {
  const onnx = new OnnxWriter();
  const scores = counting(40_000).reduce((x) => onnx.node("Identity", [x]), "image");
  onnx.nodes.reverse();
  expect((await run(onnx.encode({ image: [1, 4] }, { [scores]: [1, 4] }))).logits).toEqual(counting(4));
});

test.each<[string, TensorMessage, number[]]>([
  ["a list of floats", { dataType: Type.FLOAT, floatData: [1.5, -2, 0, 3] }, [1.5, -2, 0, 3]],
  ["a list of doubles", { dataType: Type.DOUBLE, doubleData: [1.5, -2, 0, 3] }, [1.5, -2, 0, 3]],
  [
    "float16",
    { dataType: Type.FLOAT16, rawData: bytesOf(Uint16Array.of(0x3e00, 0xc000, 0x0001, 0x7bff)) },
    [1.5, -2, 2 ** -24, 65_504],
  ],
  [
    "a list of float16",
    { dataType: Type.FLOAT16, int32Data: [0x3e00, 0xc000, 0x83ff, 0] },
    [1.5, -2, -1023 * 2 ** -24, 0],
  ],
  [
    "bfloat16",
    { dataType: Type.BFLOAT16, rawData: bytesOf(Uint16Array.of(0x3fc0, 0xc000, 0, 0x4040)) },
    [1.5, -2, 0, 3],
  ],
  ["a list of int8", { dataType: Type.INT8, int32Data: [-128, -1, 0, 127] }, [-128, -1, 0, 127]],
  [
    "int32",
    { dataType: Type.INT32, rawData: bytesOf(Int32Array.of(-(2 ** 31), 2 ** 23, 0, 7)) },
    [-(2 ** 31), 2 ** 23, 0, 7],
  ],
  ["int4", { dataType: 22, rawData: Uint8Array.of(0xf8, 0x70) }, [-8, -1, 0, 7]],
])("weights stored as %s are read exactly", async (_, stored, expected) => {
  const onnx = new OnnxWriter();
  const weights = onnx.node("Cast", [onnx.tensor({ ...stored, dims: [4] })], { to: Type.FLOAT });
  const file = onnx.encode({ image: [1, 1] }, { [onnx.node("Add", ["image", weights])]: [1, 4] });
  expect((await run(file)).logits).toEqual(expected);
});
