// npx tsx tests/core/node-tests.ts FOLDER [CORPUS]: runs ONNX's own node tests for the supported operators.
// FOLDER is backend/test/data/node in Python's onnx package. CORPUS receives the small models, as the fuzzer's seeds.
import { hash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FgsmError, loadModel } from "fgsm-wasm";
import type schema from "onnx-proto";
import { encodeModel, type GraphMessage, ModelProto, OnnxWriter, TensorProto } from "../support/onnx.ts";
import { product } from "./support/numbers.ts";
import { SUPPORTED } from "./support/operator-table.ts";

type Tensor = schema.onnx.TensorProto;

const [tests = ".", corpus] = process.argv.slice(2);

const Type = TensorProto.DataType;
const REALS = [Type.FLOAT, Type.FLOAT16, Type.DOUBLE, Type.BFLOAT16];
// Newer than onnx-proto's list.
const [UINT4, INT4] = [21, 22];
const dimsOf = (tensor: Tensor) => tensor.dims.map(Number);

function half(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  const magnitude = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return bits >> 15 ? -magnitude : magnitude;
}

function elementsOf(tensor: Tensor): number[] {
  const { dataType, rawData } = tensor;
  if (dataType === UINT4 || dataType === INT4) {
    const nibbles = [...rawData, ...tensor.int32Data].flatMap((byte) => [byte & 15, byte >> 4]);
    return nibbles.slice(0, product(dimsOf(tensor))).map((bits) => (dataType === INT4 && bits > 7 ? bits - 16 : bits));
  }
  const { buffer } = Uint8Array.from(rawData);
  if (dataType === Type.FLOAT16) return Array.from(new Uint16Array(buffer), half);
  if (dataType === Type.BFLOAT16) {
    return Array.from(new Float32Array(Uint32Array.from(new Uint16Array(buffer), (bits) => bits << 16).buffer));
  }
  const arrays = [null, Float32Array, Uint8Array, Int8Array, Uint16Array, Int16Array, Int32Array, BigInt64Array];
  const Elements = [...arrays, null, Uint8Array, null, Float64Array, Uint32Array, BigUint64Array][dataType];
  return Elements ? Array.from<number | bigint, number>(new Elements(buffer), Number) : [];
}

function operatorsOf(graph?: GraphMessage | null): string[] {
  return (graph?.node ?? []).flatMap((node) => [
    node.domain ? `${node.domain}.${node.opType}` : node.opType!,
    ...(node.attribute ?? []).flatMap((attribute) => operatorsOf(attribute.g)),
  ]);
}

/**
 * The test as a classifier of one black pixel, whose logits are an output's elements and then its shape. If `live`,
 * the pixel is added to the first input, so that the operator runs in the forward pass and gets a reverse pass too.
 */
function asClassifier(file: Uint8Array, inputs: Tensor[], output: number, live: boolean): Uint8Array {
  const test = ModelProto.decode(file);
  const graph = test.graph!;
  const onnx = new OnnxWriter();
  const pixel = onnx.reshape("image");
  for (const [index, tensor] of inputs.entries()) {
    const operands = live && index === 0 ? [onnx.tensor(tensor), pixel] : [onnx.tensor(tensor)];
    onnx.nodes.push({ opType: "Identity", output: [graph.input![index]!.name!], input: [variadic(onnx, operands)] });
  }
  const result = graph.output![output]!.name!;
  const parts = [onnx.reshape(result, -1), onnx.node("Shape", [result]), onnx.integers(0)];
  const floats = parts.map((part) => onnx.node("Cast", [part], { to: Type.FLOAT }));
  const logits = onnx.node("Add", [onnx.node("Concat", floats, { axis: 0 }), pixel]);
  onnx.nodes.push(...graph.node!);
  onnx.initializers.push(...graph.initializer!);
  return encodeModel({ ...onnx.model({ image: [1, 1, 1, 1] }, { [logits]: ["n"] }), opsetImport: test.opsetImport });
}

const variadic = (onnx: OnnxWriter, operands: string[]) =>
  onnx.node(operands.length > 1 ? "Add" : "Identity", operands);

async function run(file: Uint8Array, inputs: Tensor[], output: number, live: boolean): Promise<Float32Array> {
  const bytes = asClassifier(file, inputs, output, live);
  if (corpus && bytes.length < 4096) writeFileSync(join(corpus, hash("sha1", bytes)), bytes);
  const model = await loadModel(bytes, { normalize: "none" });
  try {
    return (await model.classify({ data: Float32Array.of(0), width: 1, height: 1 })).logits;
  } finally {
    model.dispose();
  }
}

/** Throws if the test is refused. */
async function passes(folder: string, file: Uint8Array): Promise<boolean> {
  const data = join(folder, "test_data_set_0");
  const tensors = (kind: string) =>
    readdirSync(data)
      .filter((name) => name.startsWith(kind))
      .map((_, index) => TensorProto.decode(readFileSync(join(data, `${kind}_${index}.pb`))));
  const inputs = tensors("input");
  const live = inputs.length > 0 && REALS.includes(inputs[0]!.dataType) && product(dimsOf(inputs[0]!)) > 0;
  for (const [index, output] of tensors("output").entries()) {
    // Some operators are for constants only.
    const actual = await run(file, inputs, index, live).catch(() => run(file, inputs, index, false));
    const expected = [...elementsOf(output), ...dimsOf(output), 0];
    // The tolerances of ONNX's own runner.
    const relative = output.dataType === Type.BFLOAT16 ? 2 ** -6 : 1e-3;
    const close = (value: number, at: number) => Math.abs(actual[at]! - value) <= 1e-7 + relative * Math.abs(value);
    if (actual.length !== expected.length || !expected.every(close)) return false;
  }
  return true;
}

const counts = { passed: 0, refused: 0, different: 0 };
for (const name of readdirSync(tests)) {
  const folder = join(tests, name);
  const file = readFileSync(join(folder, "model.onnx"));
  const graph = ModelProto.decode(file).graph!;
  const onTensors = [...graph.input!, ...graph.output!].every((port) => port.type?.tensorType);
  if (!onTensors || !operatorsOf(graph).every((operator) => SUPPORTED.includes(operator))) continue;
  try {
    const same = await passes(folder, file);
    counts[same ? "passed" : "different"]++;
    if (!same) console.log(`${name}: DIFFERENT`);
  } catch (error) {
    if (!(error instanceof FgsmError)) throw error;
    counts.refused++;
    console.log(`${name}: ${error.message}`);
  }
}
console.log(counts);
