#include "onnx/budget.h"

#include "tensor/error.h"

namespace fgsm::onnx {

void Budget::fold(double elements) {
  folding_left_ -= elements;
  if (folding_left_ < 0) {
    fail(ErrorCode::TooLarge, "the model computes far more constants than its file holds. Export it with them folded");
  }
}

void Budget::multiply(double count, bool folded) {
  if (folded) fold(count);
  multiplications_ += count;
  if (multiplications_ > kMaxMultiplications) {
    fail(ErrorCode::TooLarge, "one image takes over the limit of ", kMaxMultiplications,
         " multiplications. Use a smaller model or inputSize");
  }
}

void Budget::expand(double operators) {
  expansion_ += operators;
  if (expansion_ > kMaxExpansion) {
    fail(ErrorCode::TooLarge, "the model cuts tensors into over ", kMaxExpansion, " pieces");
  }
}

}  // namespace fgsm::onnx
