// A network's forward pass as a LiteRT flatbuffer. Numbers and field order are those of TensorFlow Lite's schema.fbs.
import { Builder } from "flatbuffers";
import { inputsLast, outputsLast } from "../workloads/layout.ts";
import type { Layer, Network, Window } from "../workloads/network.ts";

/** A table's fields in schema order; `null` leaves one out. */
type Field = { int8: number } | { int32: number } | { offset: number } | null;

class FlatWriter extends Builder {
  table(...fields: Field[]): number {
    this.startObject(fields.length);
    for (const [slot, field] of fields.entries()) {
      if (!field) continue;
      if ("int8" in field) this.addFieldInt8(slot, field.int8, null);
      else if ("int32" in field) this.addFieldInt32(slot, field.int32, null);
      else this.addFieldOffset(slot, field.offset, 0);
    }
    return this.endObject();
  }

  tables(offsets: number[]): Field {
    this.startVector(4, offsets.length, 4);
    for (let i = offsets.length; i-- > 0; ) this.addOffset(offsets[i]!);
    return { offset: this.endVector() };
  }

  /** `elementBytes` is 1 for a vector that the schema declares as bytes. */
  words(values: ArrayLike<number>, elementBytes = 4): Field {
    this.startVector(elementBytes, (4 * values.length) / elementBytes, 16);
    for (let i = values.length; i-- > 0; ) this.addInt32(values[i]!);
    return { offset: this.endVector() };
  }
}

interface Constant {
  dims: number[];
  values: Float32Array | Int32Array;
}

interface Operator {
  builtin: number;
  optionsType: number;
  options: Field[];
  constants?: Constant[];
}

const slide = ({ padding, stride }: Window): Field[] => [
  { int8: Number(padding === "valid") },
  { int32: stride },
  { int32: stride },
];

function operatorFor(layer: Layer): Operator {
  const fused = { int8: ["none", "relu", "reluN1To1", "relu6"].indexOf(layer.activation) };
  const { channels } = layer;
  const biased = (dims: number[], values: Float32Array, bias: Float32Array) => [
    { dims, values },
    { dims: [channels], values: bias },
  ];
  switch (layer.kind) {
    case "conv": {
      const { weights, window } = layer;
      const [, inputs, height, width] = weights.dims;
      if (layer.groups > 1) {
        const constants = biased([1, height, width, channels], outputsLast(weights), weights.bias);
        return { builtin: 4, optionsType: 2, options: [...slide(window), { int32: 1 }, fused], constants };
      }
      const constants = biased([channels, height, width, inputs], inputsLast(weights), weights.bias);
      return { builtin: 3, optionsType: 1, options: [...slide(window), fused], constants };
    }
    case "dense": {
      const values = inputsLast(layer.weights);
      const constants = biased([channels, values.length / channels], values, layer.weights.bias);
      return { builtin: 9, optionsType: 8, options: [fused], constants };
    }
    case "maxPool": {
      const kernel = { int32: layer.window.kernel };
      return { builtin: 17, optionsType: 5, options: [...slide(layer.window), kernel, kernel] };
    }
    case "globalMean":
      return { builtin: 40, optionsType: 27, options: [], constants: [{ dims: [2], values: Int32Array.of(1, 2) }] };
    case "add":
      return { builtin: 0, optionsType: 11, options: [fused] };
    case "concat":
      return { builtin: 2, optionsType: 10, options: [{ int32: 3 }] };
    default:
      throw new Error(`No LiteRT operator for ${layer.kind}`);
  }
}

export function tfliteFile({ layers }: Network): Uint8Array {
  const flat = new FlatWriter();
  const buffers = [flat.table()];
  const tensors: number[] = [];
  const addTensor = (dims: number[], values?: Constant["values"]) => {
    const buffer = values ? buffers.push(flat.table(flat.words(new Int32Array(values.buffer), 1))) - 1 : 0;
    const type = { int8: values instanceof Int32Array ? 2 : 0 };
    const name = { offset: flat.createString(`tensor${tensors.length}`) };
    return tensors.push(flat.table(flat.words(dims), type, { int32: buffer }, name)) - 1;
  };
  // A layer's output is the tensor with the layer's index.
  for (const { size, channels } of layers) addTensor(size > 1 ? [1, size, size, channels] : [1, channels]);

  const builtins: number[] = [];
  const operators = layers.slice(1).map((layer) => {
    const { builtin, optionsType, options, constants = [] } = operatorFor(layer);
    if (!builtins.includes(builtin)) builtins.push(builtin);
    const inputs = [
      ...layer.inputs.map((input) => layers.indexOf(input)),
      ...constants.map(({ dims, values }) => addTensor(dims, values)),
    ];
    const ports = [flat.words(inputs), flat.words([layers.indexOf(layer)])];
    return flat.table(
      { int32: builtins.indexOf(builtin) },
      ...ports,
      { int8: optionsType },
      { offset: flat.table(...options) },
    );
  });

  const codes = builtins.map((code) => flat.table({ int8: code }, null, { int32: 1 }, { int32: code }));
  const graph = flat.table(
    flat.tables(tensors),
    flat.words([0]),
    flat.words([layers.length - 1]),
    flat.tables(operators),
  );
  flat.finish(flat.table({ int32: 3 }, flat.tables(codes), flat.tables([graph]), null, flat.tables(buffers)), "TFL3");
  return flat.asUint8Array();
}
