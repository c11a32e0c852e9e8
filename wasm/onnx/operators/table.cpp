#include "onnx/operators/table.h"

#include "kernels/curves.h"
#include "onnx/operators/activations.h"
#include "onnx/operators/arithmetic.h"
#include "onnx/operators/constants.h"
#include "onnx/operators/indexing.h"
#include "onnx/operators/pad.h"
#include "onnx/operators/products.h"
#include "onnx/operators/reductions.h"
#include "onnx/operators/resize.h"
#include "onnx/operators/views.h"
#include "onnx/operators/windows.h"

namespace fgsm::onnx {
namespace {

template <class Variant>
constexpr int of(Variant variant) {
  return static_cast<int>(variant);
}

// docs/your-own-model.md lists the same operators, and a test holds it to that.
constexpr Operator kOperators[] = {
    {"Conv", lowerConv},
    {"MaxPool", lowerMaxPool},
    {"AveragePool", lowerAveragePool},
    {"Gemm", lowerGemm},
    {"MatMul", lowerMatMul},
    {"Resize", lowerResize},
    {"Upsample", lowerResize},

    {"Relu", lowerActivation, of(Activation::Relu)},
    {"Clip", lowerActivation, of(Activation::Clip)},
    {"LeakyRelu", lowerActivation, of(Activation::LeakyRelu)},
    {"Elu", lowerActivation, of(Activation::Elu)},
    {"Selu", lowerActivation, of(Activation::Selu)},
    {"Celu", lowerActivation, of(Activation::Celu)},
    {"Gelu", lowerActivation, of(Activation::Gelu)},
    {"HardSigmoid", lowerActivation, of(Activation::HardSigmoid)},
    {"Mish", lowerActivation, of(Activation::Mish)},
    {"Softsign", lowerActivation, of(Activation::Softsign)},
    {"Swish", lowerActivation, of(Activation::Swish)},
    {"Reciprocal", lowerActivation, of(Activation::Reciprocal)},
    // Not in the standard, but tf2onnx writes it for Keras's GELU.
    {"Erfc", lowerActivation, of(Activation::Erfc)},
    {"PRelu", lowerPRelu},
    {"Erf", lowerCurve, of(Curve::Erf)},
    {"Exp", lowerCurve, of(Curve::Exp)},
    {"HardSwish", lowerCurve, of(Curve::HardSwish)},
    {"Log", lowerCurve, of(Curve::Log)},
    {"Sigmoid", lowerCurve, of(Curve::Sigmoid)},
    {"Softplus", lowerCurve, of(Curve::Softplus)},
    {"Sqrt", lowerCurve, of(Curve::Sqrt)},
    {"Tanh", lowerCurve, of(Curve::Tanh)},

    {"Add", lowerArithmetic, of(Arithmetic::Add)},
    {"Sub", lowerArithmetic, of(Arithmetic::Sub)},
    {"Mul", lowerArithmetic, of(Arithmetic::Mul)},
    {"Div", lowerArithmetic, of(Arithmetic::Div)},
    {"Pow", lowerArithmetic, of(Arithmetic::Pow)},
    {"Sum", lowerVariadic, of(Arithmetic::Add)},
    {"Max", lowerVariadic, of(Arithmetic::Max)},
    {"Min", lowerVariadic, of(Arithmetic::Min)},
    {"Mean", lowerMean},
    {"Neg", lowerNeg},
    {"Abs", lowerAbs},
    {"Mod", lowerMod},
    {"Equal", lowerArithmetic, of(Arithmetic::Equal)},
    {"Greater", lowerComparison},
    {"Less", lowerComparison, kSwapped},
    {"LessOrEqual", lowerComparison, kNegated},
    {"GreaterOrEqual", lowerComparison, kSwapped | kNegated},
    {"And", lowerArithmetic, of(Arithmetic::Min)},
    {"Or", lowerArithmetic, of(Arithmetic::Max)},
    {"Not", lowerNot},
    {"IsNaN", lowerIsNan},
    {"Where", lowerWhere},

    {"GlobalAveragePool", lowerGlobalPool, of(Reducer::Mean)},
    {"GlobalMaxPool", lowerGlobalPool, of(Reducer::Max)},
    {"ReduceSum", lowerReduce, of(Reducer::Sum)},
    {"ReduceMean", lowerReduce, of(Reducer::Mean)},
    {"ReduceMax", lowerReduce, of(Reducer::Max)},
    {"ReduceMin", lowerReduce, of(Reducer::Min)},
    {"ReduceSumSquare", lowerReduce, of(Reducer::SumSquare)},
    {"ReduceL2", lowerReduce, of(Reducer::L2)},
    {"ReduceProd", lowerReduce, of(Reducer::Product)},
    {"Softmax", lowerSoftmax},
    {"LogSoftmax", lowerSoftmax, kLogarithmic},
    {"BatchNormalization", lowerBatchNormalization},
    {"LayerNormalization", lowerLayerNormalization},
    {"InstanceNormalization", lowerGroupNormalization},
    {"GroupNormalization", lowerGroupNormalization},
    {"LRN", lowerLrn},

    {"Identity", lowerIdentity},
    {"Dropout", lowerDropout},
    {"If", lowerIf},
    {"Reshape", lowerReshape},
    {"Flatten", lowerFlatten},
    {"Squeeze", lowerSqueeze},
    {"Unsqueeze", lowerUnsqueeze},
    {"Transpose", lowerTranspose},
    {"SpaceToDepth", lowerSpaceToDepth},
    {"DepthToSpace", lowerDepthToSpace},

    {"Concat", lowerConcat},
    {"Split", lowerSplit},
    {"SplitToSequence", lowerSplitToSequence},
    {"SequenceAt", lowerSequenceAt},
    {"Slice", lowerSlice},
    {"Gather", lowerGather},
    {"GatherND", lowerGatherNd},
    {"Pad", lowerPad},
    {"Expand", lowerExpand},
    {"Tile", lowerTile},

    {"Constant", lowerConstant},
    {"ConstantOfShape", lowerConstantOfShape},
    {"Shape", lowerShape},
    {"Size", lowerSize},
    {"Range", lowerRange},
    {"Cast", lowerCast},
    {"CastLike", lowerCast},
    {"Floor", lowerRounding},
    {"Ceil", lowerRounding, kUpwards},
    {"DequantizeLinear", lowerDequantizeLinear},
};

}  // namespace

const Operator* findOperator(std::string_view name) {
  for (const Operator& entry : kOperators) {
    if (name == entry.name) return &entry;
  }
  return nullptr;
}

}  // namespace fgsm::onnx
