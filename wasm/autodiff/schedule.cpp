#include "autodiff/schedule.h"

#include <algorithm>

namespace fgsm {

namespace {

bool isLargeConstant(const Value& value) { return value.data().size_bytes() >= size_t{1} << 20; }

std::vector<Step> prepareSteps(const Values& order, const Values& results) {
  std::vector<size_t> uses = countUses(order);
  for (const Value& result : results) ++uses[positionIn(order, result)];

  std::vector<Surroundings> surroundings(order.size());
  std::vector<char> absorbed(order.size());
  for (size_t i = 0; i < order.size(); ++i) {
    const std::optional<Bounds> bounds = order[i].op() != nullptr ? order[i].op()->asClamp() : std::nullopt;
    if (!bounds) continue;
    size_t input = positionIn(order, order[i].inputs()[0]);
    if (uses[input] == 1 && order[input].op() != nullptr && order[input].op()->canClamp()) {
      surroundings[input].clamp = *bounds;
      absorbed[i] = 1;
    }
  }

  // Large weights are packed first, while they still fit where the model's file lay. Touching new memory is the
  // largest cost of loading.
  std::vector<Step> steps(order.size());
  for (const bool large : {true, false}) {
    for (size_t i = 0; i < order.size(); ++i) {
      const Op* op = order[i].op();
      if (op == nullptr || absorbed[i] != 0 || std::ranges::any_of(order[i].inputs(), isLargeConstant) != large)
        continue;
      steps[i].kernel = op->prepare(order[i], surroundings[i]);
    }
  }

  for (size_t i = 0; i < order.size(); ++i) {
    Step& step = steps[i];
    step.source = i;
    const Op* op = order[i].op();
    if (op == nullptr) continue;
    for (const Value& input : order[i].inputs()) step.inputs.push_back(steps[positionIn(order, input)].source);
    step.bytes = order[i].size() * op->bytesPerElement();
    if (!step.kernel) step.source = step.inputs[0];
  }
  return steps;
}

}  // namespace

Schedule schedule(const Values& order, const Values& results, const Value& cotangent) {
  Schedule plan{.steps = prepareSteps(order, results)};

  std::vector<char> backward(order.size());
  backward[positionIn(order, cotangent)] = 1;
  for (size_t i = 0; i < order.size(); ++i) {
    for (const size_t input : plan.steps[i].inputs) {
      if (backward[input] != 0) backward[i] = 1;
    }
  }

  // A step's group counts from 1 here, so that 0 stands for inputs and constants.
  std::vector<size_t> group_of(order.size());
  for (const int pass : {0, 1}) {
    plan.forward_groups = plan.groups.size();
    for (size_t i = 0; i < order.size(); ++i) {
      const Step& step = plan.steps[i];
      if (!step.kernel || backward[i] != pass) continue;
      size_t latest = 0;
      for (const size_t input : step.inputs) latest = std::max(latest, group_of[input]);
      const bool joins = step.kernel->asPointwise() != nullptr && latest > plan.forward_groups &&
                         order[plan.groups[latest - 1][0]].size() == order[i].size();
      if (!joins) plan.groups.emplace_back();
      group_of[i] = joins ? latest : plan.groups.size();
      plan.groups[group_of[i] - 1].push_back(i);
    }
  }
  return plan;
}

std::vector<Group> groupsFor(const Schedule& schedule, size_t result) {
  std::vector<char> needed(schedule.steps.size());
  needed[result] = 1;
  for (size_t i = result + 1; i-- > 0;) {
    if (needed[i] == 0) continue;
    for (const size_t input : schedule.steps[i].inputs) needed[input] = 1;
  }
  std::vector<Group> groups;
  for (const Group& group : schedule.groups) {
    if (needed[group[0]] == 0) continue;
    groups.push_back(group);
    std::erase_if(groups.back(), [&](size_t step) { return needed[step] == 0; });
  }
  return groups;
}

}  // namespace fgsm
