#include "autodiff/op.h"

namespace fgsm {

Value Op::vjp(const Value& /*output*/, const Value& /*cotangent*/, size_t index) const {
  fail(ErrorCode::UnsupportedModel, name(), " has no gradient for its input ", index);
}

}  // namespace fgsm
