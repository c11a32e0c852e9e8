#include "ops/conv.h"

#include "kernels/convolution.h"
#include "ops/reshape.h"
#include "ops/sum.h"

namespace fgsm {

namespace {

ConvShape convShape(const Shape& input, const Shape& output, const ConvOptions& options) {
  return {{Images::of(input), Images::of(output), options.window}, options.groups};
}

/// Packs the weights, which are operand 1, and any bias: once if they are constant, else on every run.
class Packing final : public Kernel {
 public:
  Packing(std::unique_ptr<Convolution> convolution, const ConvShape& shape, const Values& inputs)
      : convolution_(std::move(convolution)),
        shape_(shape),
        biased_(inputs.size() > 2),
        constant_(inputs[1].isConstant() && inputs.back().isConstant()) {
    if (constant_) pack(inputs[1].data().data(), biased_ ? inputs[2].data().data() : nullptr);
  }

  bool hasPacked(size_t input) const override { return constant_ && input > 0; }

  void run(Operands inputs, float* output, const Epilogue& epilogue) override {
    if (!constant_) pack(inputs[1], biased_ ? inputs[2] : nullptr);
    convolution_->run(inputs, output, epilogue);
  }

 private:
  void pack(const float* weights, const float* bias) { convolution_->pack(Filter::of(weights, shape_), bias); }

  std::unique_ptr<Convolution> convolution_;
  ConvShape shape_;
  bool biased_;
  bool constant_;
};

/// Inputs: the output's gradient and the weights.
class ConvInputGradient final : public Op {
 public:
  ConvInputGradient(const ConvOptions& options, Shape shape) : options_(options), shape_(std::move(shape)) {}
  const char* name() const override { return "ConvInputGradient"; }
  Shape shape(const Values& /*inputs*/) const override { return shape_; }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    const ConvShape shape = convShape(shape_, output.inputs()[0].shape(), options_);
    return std::make_unique<Packing>(makeTransposedConvolution(shape, options_.keeps_ties), shape, output.inputs());
  }

 private:
  ConvOptions options_;
  Shape shape_;
};

/// Inputs: the images and the output's gradient.
class ConvWeightGradient final : public Op {
 public:
  ConvWeightGradient(const ConvOptions& options, Shape shape) : options_(options), shape_(std::move(shape)) {}
  const char* name() const override { return "ConvWeightGradient"; }
  Shape shape(const Values& /*inputs*/) const override { return shape_; }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    return makeWeightGradient(convShape(output.inputs()[0].shape(), output.inputs()[1].shape(), options_));
  }

 private:
  ConvOptions options_;
  Shape shape_;
};

}  // namespace

Shape Conv::shape(const Values& inputs) const {
  const Images images = Images::of(inputs[0].shape());
  const auto [outputs, rows, columns, group_inputs] = Images::of(inputs[1].shape());
  const Window& window = options.window;
  if (options.groups < 1 || outputs % options.groups != 0) {
    fail(ErrorCode::InvalidModel, "cannot divide ", outputs, " output channels into ", options.groups, " groups");
  }
  if (images.channels != group_inputs * options.groups) {
    fail(ErrorCode::InvalidModel, "expected ", group_inputs * options.groups, " input channels, got ", images.channels);
  }
  if (rows != window.rows.taps || columns != window.columns.taps) {
    fail(ErrorCode::InvalidModel, "expected a kernel of ", Shape{window.rows.taps, window.columns.taps}, ", got ",
         Shape{rows, columns});
  }
  if (inputs[2].shape() != Shape{outputs}) {
    fail(ErrorCode::InvalidModel, "expected ", outputs, " biases, got shape ", inputs[2].shape());
  }
  return {images.batch, window.rows.positions(images.height), window.columns.positions(images.width), outputs};
}

Value Conv::vjp(const Value& output, const Value& cotangent, size_t index) const {
  const Values& inputs = output.inputs();
  const Shape& shape = inputs[index].shape();
  if (index == 0) return applyOp<ConvInputGradient>({cotangent, inputs[1]}, options, shape);
  if (index == 1) return applyOp<ConvWeightGradient>({inputs[0], cotangent}, options, shape);
  return reshape(sumTo(cotangent, {1, 1, 1, shape[0]}), shape);
}

std::unique_ptr<Kernel> Conv::prepare(const Value& output, const Surroundings& surroundings) const {
  const ConvShape shape = convShape(output.inputs()[0].shape(), output.shape(), options);
  return std::make_unique<Packing>(makeConvolution(shape, surroundings.clamp, options.keeps_ties), shape,
                                   output.inputs());
}

Value conv(const Value& images, const Value& weights, const Value& bias, const ConvOptions& options) {
  return applyOp<Conv>({images, weights, bias ? bias : Value::filled({Images::of(weights.shape()).batch}, 0)}, options);
}

Value dense(const Value& x, const Value& weights, const Value& bias) {
  if (x.rank() == 0 || weights.rank() != 2 || weights.shape()[1] != x.shape().back()) {
    fail(ErrorCode::InvalidModel, "cannot multiply shape ", x.shape(), " by weights of [outputs, inputs] ",
         weights.shape());
  }
  const int outputs = weights.shape()[0];
  const int inputs = weights.shape()[1];
  const int batch = x.rank() > 1 ? x.shape()[0] : 1;
  const Value pixels = reshape(x, {batch, 1, static_cast<int>(x.size()) / batch / inputs, inputs});
  Shape shape = x.shape();
  shape.back() = outputs;
  return reshape(conv(pixels, reshape(weights, {outputs, 1, 1, inputs}), bias, {}), shape);
}

Value sumPool(const Value& images, const Window& window) {
  const int channels = Images::of(images.shape()).channels;
  const Value ones = Value::filled({channels, window.rows.taps, window.columns.taps, 1}, 1);
  return conv(images, ones, {}, {.window = window, .groups = channels, .fixed = true});
}

}  // namespace fgsm
