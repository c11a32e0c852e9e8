#include "ops/max_pool.h"

#include "kernels/pooling.h"

namespace fgsm {

namespace {

/// Inputs: the pool's input, its output and the output's gradient.
class MaxPoolGradient final : public Op {
 public:
  explicit MaxPoolGradient(const Window& window) : window_(window) {}
  const char* name() const override { return "MaxPoolGradient"; }
  Shape shape(const Values& inputs) const override { return inputs[0].shape(); }
  std::unique_ptr<Kernel> prepare(const Value& output, const Surroundings& /*surroundings*/) const override {
    return makeMaxPoolGradient({Images::of(output.shape()), Images::of(output.inputs()[1].shape()), window_});
  }

 private:
  Window window_;
};

int positionsOnImage(const Slide& slide, int extent) {
  const int positions = slide.positions(extent);
  for (int i = 0; i < positions; ++i) {
    if (slide.tapsInside(i, extent).size() == 0)
      fail(ErrorCode::InvalidModel, "a pooling window lies wholly on padding");
  }
  return positions;
}

}  // namespace

Shape MaxPool::shape(const Values& inputs) const {
  const Images images = Images::of(inputs[0].shape());
  return {images.batch, positionsOnImage(window.rows, images.height), positionsOnImage(window.columns, images.width),
          images.channels};
}

Value MaxPool::vjp(const Value& output, const Value& cotangent, size_t /*index*/) const {
  return applyOp<MaxPoolGradient>({output.inputs()[0], output, cotangent}, window);
}

std::unique_ptr<Kernel> MaxPool::prepare(const Value& output, const Surroundings& /*surroundings*/) const {
  return makeMaxPool({Images::of(output.inputs()[0].shape()), Images::of(output.shape()), window});
}

Value maxPool(const Value& images, const Window& window) { return applyOp<MaxPool>({images}, window); }

}  // namespace fgsm
