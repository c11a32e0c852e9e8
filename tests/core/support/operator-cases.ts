// At least one use of every operator, on the image's path wherever the operator can be there.
import { type Attributes, bytesOf, TensorProto } from "../../support/onnx.ts";
import type { Piece, PieceWriter } from "./probe.ts";

const { FLOAT, INT64, INT8, UINT8, BOOL } = TensorProto.DataType;
const IMAGES = [1, 4, 3, 5];

type Build = Piece["build"];
type Case = [name: string, piece: Piece];

const use = (name: string, build: Build, more: Partial<Piece> = {}): Case => [name, { dims: IMAGES, build, ...more }];

/** One node, whose operator is the first word of `name`, on the image and the inputs that `rest` makes. */
const node = (
  name: string,
  attributes: Attributes = {},
  rest = (_: PieceWriter, _x: string): string[] => [],
  more = {},
) => use(name, (onnx, x) => onnx.node(name.split(" ")[0]!, [x, ...rest(onnx, x)], attributes), more);

const positive = (onnx: PieceWriter, x: string) => onnx.node("Add", [x, onnx.scalar(1.5)]);
/** Another tensor of x's shape that depends on the image. */
const mirrored = (onnx: PieceWriter, x: string) =>
  onnx.node("Slice", [x, onnx.integers(-1), onnx.integers(-(2n ** 63n)), onnx.integers(1), onnx.integers(-1)]);
const floats = (onnx: PieceWriter, x: string) => onnx.node("Cast", [x], { to: FLOAT });
const channels = (count: number) => (onnx: PieceWriter) =>
  Array.from({ length: count }, () => onnx.weights([4], 0.5, 2));
const lists =
  (...values: number[][]) =>
  (onnx: PieceWriter) =>
    values.map((list) => onnx.integers(...list));

const ACTIVATIONS = [
  ...["Relu", "Elu", "Selu", "Erf", "Exp", "Sigmoid", "Softplus", "Softsign", "Tanh", "Neg", "Abs"].map((op) =>
    node(op),
  ),
  node("Clip", {}, (onnx) => [onnx.scalar(-0.3), onnx.scalar(0.5)]),
  node("Clip by attributes", { max: 0.25 }, undefined, { opset: 9 }),
  node("LeakyRelu", { alpha: 0.3 }),
  node("Celu", { alpha: 0.7 }),
  node("Gelu", {}, undefined, { opset: 20 }),
  node("Gelu by tanh", { approximate: "tanh" }, undefined, { opset: 20 }),
  node("HardSigmoid", { alpha: 0.9, beta: 0.4 }),
  use("HardSwish", (onnx, x) => onnx.node("HardSwish", [onnx.node("Mul", [x, onnx.scalar(5)])])),
  node("Mish", {}, undefined, { opset: 18 }),
  node("Swish", { alpha: 1.5 }, undefined, { opset: 24 }),
  use("Mul by its own sigmoid", (onnx, x) => onnx.node("Mul", [onnx.node("Sigmoid", [x]), x])),
  node("PRelu", {}, (onnx) => [onnx.weights([4, 1, 1])]),
  ...["Log", "Sqrt", "Reciprocal"].map((op) => use(op, (onnx, x) => onnx.node(op, [positive(onnx, x)]))),
];

const ARITHMETIC = [
  ...["Add", "Sub", "Mul", "Div", "Pow", "Max", "Min"].flatMap((op) => [
    use(`${op} of two activations`, (onnx, x) => onnx.node(op, [positive(onnx, x), positive(onnx, mirrored(onnx, x))])),
    use(`${op} from a constant`, (onnx, x) => onnx.node(op, [onnx.weights([2, 1, 1, 3, 1], 1, 2), positive(onnx, x)])),
    use(`${op} broadcast both ways`, (onnx, x) => {
      const means = (axis: number) => positive(onnx, onnx.node("ReduceMean", [x], { axes: [axis] }));
      return onnx.node(op, [means(1), means(3)]);
    }),
  ]),
  node("Pow of negative numbers", {}, (onnx) => [onnx.scalar(3)]),
  ...["Sum", "Mean"].map((op) => node(op, {}, (onnx, x) => [mirrored(onnx, x), onnx.weights([5])])),
  ...["Greater", "Less", "GreaterOrEqual", "LessOrEqual", "Equal"].map((op) =>
    use(`${op} and Where`, (onnx, x) => {
      const chosen = onnx.node(op, [onnx.node("Relu", [x]), onnx.scalar(0)]);
      return onnx.node("Where", [chosen, onnx.node("Tanh", [x]), onnx.node("Mul", [x, x])]);
    }),
  ),
  ...["And", "Or"].map((op) =>
    use(`${op} and Not`, (onnx, x) => {
      const mask = onnx.node("Cast", [onnx.node("Relu", [onnx.weights([3, 5])])], { to: BOOL });
      const both = onnx.node(op, [onnx.node("Greater", [x, onnx.scalar(0)]), onnx.node("Not", [mask])]);
      return onnx.node("Mul", [x, floats(onnx, both)]);
    }),
  ),
];

const window = { kernel_shape: [2, 3], strides: [2, 2] };

const LAYERS = [
  node("Conv", { pads: [1, 0, 0, 2] }, (onnx) => [onnx.weights([3, 4, 2, 3]), onnx.weights([3])]),
  node("Conv along one axis", { pads: [2, 1] }, (onnx) => [onnx.weights([3, 4, 3])], { dims: [1, 4, 7] }),
  node("Conv with weights from the image", {}, (onnx, x) => [onnx.reshape(x, 5, 4, 1, 3)]),
  ...["MaxPool", "AveragePool"].flatMap((op) => [
    node(`${op} with pads`, { ...window, pads: [1, 0, 0, 2] }),
    node(`${op} with ceil_mode`, { kernel_shape: [2, 2], strides: [2, 2], ceil_mode: 1 }),
    node(`${op} with ceil_mode and pads`, { ...window, pads: [1, 1, 1, 1], ceil_mode: 1 }, undefined, { opset: 22 }),
    node(`${op} with SAME_LOWER`, { ...window, auto_pad: "SAME_LOWER" }),
    node(`${op} with dilations`, { kernel_shape: [2, 2], dilations: [2, 3] }, undefined, { opset: 19 }),
    node(`${op} along one axis`, { kernel_shape: [3], strides: [2] }, undefined, { dims: [2, 3, 8] }),
  ]),
  node("AveragePool counting the padding", { ...window, pads: [1, 1, 1, 1], count_include_pad: 1 }),
  node("GlobalAveragePool"),
  node("GlobalMaxPool"),
  ...[3, 70].map((neurons) =>
    use(`Gemm of ${neurons} neurons after Flatten`, (onnx, x) => {
      const operands = [onnx.node("Flatten", [x]), onnx.weights([neurons, 60]), onnx.weights([neurons])];
      return onnx.node("Gemm", operands, { transB: 1 });
    }),
  ),
  node(
    "Gemm with every attribute",
    { transA: 1, alpha: 0.5, beta: 2 },
    (onnx) => [onnx.weights([5, 3]), onnx.weights([4, 1])],
    { dims: [5, 4] },
  ),
  node("MatMul by weights", {}, (onnx) => [onnx.weights([5, 2])]),
  node("MatMul by a vector", {}, (onnx) => [onnx.weights([5])]),
  use("MatMul from weights", (onnx, x) => onnx.node("MatMul", [onnx.weights([2, 3]), x])),
  node("MatMul of two activations", {}, (onnx, x) => [onnx.node("Transpose", [x], { perm: [0, 1, 3, 2] })]),
  ...["nearest", "linear", "cubic"].map((mode) =>
    node(`Resize by ${mode}`, { mode }, (onnx) => ["", "", onnx.integers(1, 4, 7, 3)]),
  ),
  node("Upsample", { mode: "linear" }, (onnx) => [onnx.constant(Float32Array.of(1, 1, 2, 3))], { opset: 9 }),
  node("AveragePool across channels, as in PyTorch's LRN", { kernel_shape: [3, 1, 1] }, undefined, {
    dims: [1, 1, 5, 2, 3],
  }),
  node("BatchNormalization", { epsilon: 0.1 }, channels(4)),
  use("BatchNormalization after Conv", (onnx, x) =>
    onnx.node("BatchNormalization", [onnx.node("Conv", [x, onnx.weights([4, 4, 1, 1])]), ...channels(4)(onnx)]),
  ),
  node("InstanceNormalization", {}, channels(2)),
  node("GroupNormalization", { num_groups: 2 }, channels(2), { opset: 21 }),
  node("LayerNormalization", { axis: -2 }, (onnx) => [onnx.weights([3, 5]), onnx.weights([3, 5])]),
  node("LRN", { size: 3, alpha: 0.8 }),
  ...["Softmax", "LogSoftmax"].flatMap((op) => [
    node(op, { axis: 1 }),
    node(`${op} before opset 13`, { axis: 2 }, undefined, { opset: 11 }),
  ]),
  ...["Mean", "Max", "Min", "SumSquare", "L2", "Prod"].map((kind) =>
    node(`Reduce${kind}`, { axes: [1, -2], keepdims: 0 }),
  ),
  node("ReduceSum", {}, lists([1, 3])),
];

const MOVES = [
  node("Identity"),
  node("Dropout"),
  node("Reshape", {}, lists([0, -1, 6])),
  node("Transpose", { perm: [3, 1, 0, 2] }),
  use("Squeeze and Unsqueeze", (onnx, x) =>
    onnx.node("Transpose", [onnx.node("Unsqueeze", [onnx.node("Squeeze", [x]), onnx.integers(-1, 1)])]),
  ),
  node("SpaceToDepth", { blocksize: 2 }, undefined, { dims: [1, 2, 4, 6] }),
  ...["DCR", "CRD"].map((mode) =>
    node(`DepthToSpace by ${mode}`, { blocksize: 2, mode }, undefined, { dims: [1, 8, 2, 3] }),
  ),
  ...[0, 1, -1].map((axis) =>
    node(`Concat along ${axis}`, { axis }, (onnx, x) => [onnx.weights(IMAGES), mirrored(onnx, x)]),
  ),
  use("Split", (onnx, x) => onnx.node("Mul", onnx.nodeWithOutputs(2, "Split", [x, onnx.integers(1, 3)], { axis: 1 }))),
  use("SplitToSequence and SequenceAt", (onnx, x) => {
    const parts = onnx.node("SplitToSequence", [x], { axis: 1, keepdims: 0 });
    const at = (position: bigint) => onnx.node("SequenceAt", [parts, onnx.constant(BigInt64Array.of(position), [])]);
    return onnx.node("Mul", [at(1n), at(-1n)]);
  }),
  node("Slice", {}, lists([1, -1], [99, 0], [1, 3], [2, -2])),
  node("Slice by attributes", { starts: [1], ends: [-1], axes: [3] }, undefined, { opset: 9 }),
  node("GatherND", {}, (onnx) => [onnx.constant(BigInt64Array.of(0n, 3n, 1n, 0n, -4n, 2n, 0n, 3n, 1n), [3, 1, 3])]),
  use("IsNaN", (onnx, x) => onnx.node("Where", [onnx.node("IsNaN", [x]), onnx.scalar(0), x])),
  node("Gather", { axis: 1 }, lists([3, 3, 0, 1, -2, 0])),
  node("Pad with a value and a crop", {}, (onnx) => [onnx.integers(0, 1, -1, 2, 0, 0, 2, 1), onnx.scalar(0.5)]),
  ...["reflect", "edge", "wrap"].map((mode) =>
    node(`Pad by ${mode}`, { mode }, lists([0, 0, 2, 1, 0, 0, 1, 3]), { opset: 19 }),
  ),
  use("Pad before Conv", (onnx, x) =>
    onnx.node("Conv", [onnx.node("Pad", [x, onnx.integers(0, 0, 0, 1, 0, 0, 2, 1)]), onnx.weights([2, 4, 3, 3])]),
  ),
  node("Expand", {}, lists([2, 1, 3, 1]), { dims: [4, 1, 5] }),
  node("Tile", {}, lists([1, 2, 1, 3])),
];

const FOLDED = [
  use("Shape, Size and Mod", (onnx, x) => {
    const rows = onnx.node("Mod", [
      onnx.integers(-14),
      onnx.node("Slice", [onnx.node("Shape", [x]), ...lists([1], [2])(onnx)]),
    ]);
    const dims = onnx.node("Concat", [rows, onnx.node("Div", [onnx.node("Size", [x]), rows])], { axis: 0 });
    return onnx.node("Transpose", [onnx.node("Reshape", [x, dims])]);
  }),
  node("Mul by integers beyond float32", {}, (onnx) => [
    floats(
      onnx,
      onnx.node("Sub", [onnx.integers(2n ** 62n + 3n), onnx.node("Mul", lists([2 ** 31], [2 ** 31])(onnx))]),
    ),
  ]),
  node("Mul by Range, Floor and Ceil", {}, (onnx) => {
    const range = onnx.node("Range", [onnx.scalar(-1.25), onnx.scalar(2), onnx.scalar(0.75)]);
    return [onnx.node("Add", [onnx.node("Floor", [range]), onnx.node("Ceil", [range])])];
  }),
  ...Object.entries({ INT8, UINT8 }).map(([name, to]) =>
    node(`Mul by integers that Cast wraps to ${name}`, {}, (onnx) => [
      floats(onnx, onnx.node("Cast", [onnx.integers(-129, -1, 127, 200, 258)], { to })),
    ]),
  ),
  node("Mul by Constant, ConstantOfShape and CastLike", {}, (onnx, x) => {
    const value = { t: { dataType: INT64, dims: [1], int64Data: [3] } };
    const filled = onnx.node("ConstantOfShape", [onnx.node("Constant", [], { value_ints: [3, 5] })], { value });
    return [onnx.node("CastLike", [filled, x])];
  }),
  ...[INT8, UINT8].map((dataType) =>
    node(`Conv with DequantizeLinear from type ${dataType}`, {}, (onnx) => {
      const levels = (...dims: number[]) => {
        const rawData = bytesOf(Uint8Array.from(onnx.random.floats(dims[0]! * (dims[1] ?? 1), 0, 256)));
        return onnx.tensor({ dataType, dims, rawData });
      };
      return [
        onnx.node("DequantizeLinear", [levels(3, 4, 1, 1), onnx.weights([3], 0.005, 0.01), levels(3)], { axis: 0 }),
      ];
    }),
  ),
  ...[0, 1].map((condition) =>
    use(`If on ${condition}`, (onnx, x) => {
      const branch = (opType: string) => ({
        g: {
          name: opType,
          node: [{ opType, input: [x], output: ["result"] }],
          output: [{ name: "result", type: { tensorType: { elemType: FLOAT } } }],
        },
      });
      const chosen = onnx.tensor({ dataType: BOOL, dims: [], int32Data: [condition] });
      return onnx.node("If", [chosen], { then_branch: branch("Tanh"), else_branch: branch("Exp") });
    }),
  ),
];

export const CASES: Case[] = [...ACTIVATIONS, ...ARITHMETIC, ...LAYERS, ...MOVES, ...FOLDED];
