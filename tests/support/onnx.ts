// Writes small ONNX files.
import schema from "onnx-proto";

export const { ModelProto, TensorProto, AttributeProto } = schema.onnx;
export type ModelMessage = schema.onnx.IModelProto;
export type TensorMessage = schema.onnx.ITensorProto;
export type GraphMessage = schema.onnx.IGraphProto;

const { FLOAT, INT64 } = TensorProto.DataType;
const Type = AttributeProto.AttributeType;

export type Attributes = Record<string, number | number[] | string | { t: TensorMessage } | { g: GraphMessage }>;

/** Names with their shapes; all are float32. A string is an extent left open. */
export type Ports = Record<string, (number | string)[]>;

export interface FileOptions {
  /** The default is 17. */
  opset?: number;
  /** Becomes the `fgsm-wasm` metadata entry. */
  metadata?: unknown;
}

/** Floats even when their value is whole. */
const FLOAT_ATTRIBUTES = new Set(["alpha", "beta", "gamma", "bias", "epsilon", "min", "max", "value", "value_float"]);

function attribute(name: string, value: Attributes[string]) {
  if (typeof value === "string") return { name, type: Type.STRING, s: new TextEncoder().encode(value) };
  if (Array.isArray(value)) return { name, type: Type.INTS, ints: value };
  if (typeof value === "object") return { name, type: "t" in value ? Type.TENSOR : Type.GRAPH, ...value };
  return Number.isInteger(value) && !FLOAT_ATTRIBUTES.has(name)
    ? { name, type: Type.INT, i: value }
    : { name, type: Type.FLOAT, f: value };
}

function describe(ports: Ports) {
  return Object.entries(ports).map(([name, dims]) => {
    const dim = dims.map((extent) => (typeof extent === "string" ? { dimParam: extent } : { dimValue: extent }));
    return { name, type: { tensorType: { elemType: FLOAT, shape: { dim } } } };
  });
}

export const bytesOf = (values: ArrayBufferView) => new Uint8Array(values.buffer, values.byteOffset, values.byteLength);

export const encodeModel = (model: ModelMessage): Uint8Array => ModelProto.encode(model).finish();

/** Collects the nodes of an ONNX graph. Each method gives the name of the value that it made. */
export class OnnxWriter {
  readonly nodes: schema.onnx.INodeProto[] = [];
  readonly initializers: TensorMessage[] = [];
  readonly #names = new Map<ArrayBufferView, string>();

  tensor(message: TensorMessage): string {
    const name = `constant${this.initializers.length}`;
    this.initializers.push({ ...message, name });
    return name;
  }

  /** An array that is used twice is stored once. */
  constant(values: Float32Array | BigInt64Array, dims = [values.length]): string {
    const dataType = values instanceof Float32Array ? FLOAT : INT64;
    if (!this.#names.has(values)) this.#names.set(values, this.tensor({ dims, dataType, rawData: bytesOf(values) }));
    return this.#names.get(values)!;
  }

  scalar(value: number): string {
    return this.constant(Float32Array.of(value), []);
  }

  integers(...values: (number | bigint)[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  nodeWithOutputs(count: number, opType: string, input: string[], attributes: Attributes = {}): string[] {
    const name = `${opType}${this.nodes.length}`;
    const output = Array.from({ length: count }, (_, index) => `${name}:${index}`);
    const list = Object.entries(attributes).map(([key, value]) => attribute(key, value));
    this.nodes.push({ name, opType, input, output, attribute: list });
    return output;
  }

  node(opType: string, input: string[], attributes: Attributes = {}): string {
    return this.nodeWithOutputs(1, opType, input, attributes)[0]!;
  }

  reshape(x: string, ...dims: number[]): string {
    return this.node("Reshape", [x, this.integers(...dims)]);
  }

  clip(x: string, high: number): string {
    return this.node("Clip", [x, this.scalar(0), this.scalar(high)]);
  }

  /** The file as an object, for a test to spoil before `encodeModel`. */
  model(inputs: Ports, outputs: Ports, { opset = 17, metadata }: FileOptions = {}): ModelMessage {
    const ports = { input: describe(inputs), output: describe(outputs) };
    return {
      irVersion: 8,
      opsetImport: [{ version: opset }],
      graph: { name: "graph", node: this.nodes, initializer: this.initializers, ...ports },
      metadataProps: metadata === undefined ? [] : [{ key: "fgsm-wasm", value: JSON.stringify(metadata) }],
    };
  }

  encode(inputs: Ports, outputs: Ports, options?: FileOptions): Uint8Array {
    return encodeModel(this.model(inputs, outputs, options));
  }
}
