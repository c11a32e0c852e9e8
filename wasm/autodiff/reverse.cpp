#include "autodiff/reverse.h"

#include "ops/binary.h"

namespace fgsm {

Values reverse(const Value& output, const Value& cotangent, const Values& wanted) {
  Values roots = wanted;
  roots.push_back(output);
  const Values order = topologicalOrder(roots);

  std::vector<char> varies(order.size());
  for (const Value& value : wanted) varies[positionIn(order, value)] = 1;
  for (size_t i = 0; i < order.size(); ++i) {
    for (const Value& input : order[i].inputs()) {
      if (varies[positionIn(order, input)] != 0) varies[i] = 1;
    }
  }

  Values cotangents(order.size());
  cotangents[positionIn(order, output)] = cotangent;
  for (size_t i = order.size(); i-- > 0;) {
    if (!cotangents[i]) continue;
    const Value& value = order[i];
    for (size_t index = 0; index < value.inputs().size(); ++index) {
      const size_t input = positionIn(order, value.inputs()[index]);
      if (varies[input] == 0) continue;
      if (const Value share = value.op()->vjp(value, cotangents[i], index)) {
        cotangents[input] = cotangents[input] ? share + cotangents[input] : share;
      }
    }
  }

  Values gradients;
  for (const Value& value : wanted) {
    const Value& gradient = cotangents[positionIn(order, value)];
    gradients.push_back(gradient ? gradient : Value::filled(value.shape(), 0));
  }
  return gradients;
}

}  // namespace fgsm
