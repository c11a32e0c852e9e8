#include "ops/reshape.h"

namespace fgsm {

Shape Reshape::shape(const Values& inputs) const {
  Shape shape = target_;
  if (!shape.empty()) shape[0] = static_cast<int>(inputs[0].size() / product(shape, 1, shape.size()));
  if (product(shape, 0, shape.size()) != inputs[0].size()) {
    fail(ErrorCode::UnsupportedModel, "a reshape to ", target_, " cannot be batched to shape ", inputs[0].shape());
  }
  return shape;
}

Value Reshape::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return reshape(cotangent, output.inputs()[0].shape());
}

std::unique_ptr<Kernel> Reshape::prepare(const Value& /*output*/, const Surroundings& /*surroundings*/) const {
  return nullptr;
}

Value reshape(const Value& x, const Shape& shape) {
  if (elementCount(shape) != x.size()) fail(ErrorCode::InvalidModel, "cannot reshape ", x.shape(), " to ", shape);
  const Value& source = x.as<Reshape>() != nullptr ? x.inputs()[0] : x;
  return source.shape() == shape ? source : applyOp<Reshape>({source}, shape);
}

Value withRank(const Value& x, size_t rank) {
  Shape shape = x.shape();
  while (shape.size() < rank) shape.insert(shape.begin(), 1);
  return shape.size() == x.rank() ? x : reshape(x, shape);
}

}  // namespace fgsm
