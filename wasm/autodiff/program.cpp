#include "autodiff/program.h"

#include <algorithm>

#include "autodiff/memory_plan.h"
#include "autodiff/reverse.h"
#include "autodiff/schedule.h"

namespace fgsm {

namespace {

/// Groups of kernels bound to their memory.
class Pass {
 public:
  Pass() = default;

  /// `addresses` holds those of the inputs and constants.
  Pass(const std::vector<Step>& steps, const std::vector<Group>& groups, const MemoryPlan& plan, Buffer& arena,
       std::vector<const float*> addresses)
      : addresses_(std::move(addresses)) {
    for (const Group& group : groups) {
      for (const size_t index : group) {
        addresses_[index] = &arena[plan.offsets[index]];
        for (const size_t input : steps[index].inputs) operands_.push_back(addresses_[input]);
      }
    }
    Operands operands = operands_.data();
    for (const Group& group : groups) {
      calls_.push_back({steps[group[0]].kernel.get(), bound_.size(), group.size()});
      for (const size_t index : group) {
        bound_.push_back({steps[index].kernel->asPointwise(), operands, &arena[plan.offsets[index]]});
        operands += steps[index].inputs.size();
      }
    }
  }

  size_t groups() const { return calls_.size(); }
  const float* address(size_t step) const { return addresses_[step]; }

  void run(size_t first_group, size_t last_group) const {
    for (const Call& call : std::span(calls_).subspan(first_group, last_group - first_group)) {
      const std::span<const Epilogue::Step> steps(&bound_[call.first], call.count);
      call.head->run(steps[0].inputs, steps[0].output, Epilogue(steps.subspan(1)));
    }
  }

 private:
  struct Call {
    Kernel* head;
    size_t first;
    size_t count;
  };

  std::vector<const float*> addresses_;
  std::vector<const float*> operands_;
  std::vector<Epilogue::Step> bound_;
  std::vector<Call> calls_;
};

}  // namespace

struct Program::State {
  Schedule schedule;
  /// The inputs, then the cotangent.
  std::vector<Buffer> inputs;
  /// Those that kernels read as they run.
  Values constants;
  Buffer arena;
  Pass untaped;
  Pass taped;
  /// The output, then the gradients.
  std::vector<size_t> results;
  std::vector<size_t> result_sizes;

  std::span<const float> result(const Pass& pass, size_t index) const {
    return {pass.address(results[index]), result_sizes[index]};
  }
};

Program::Program(const Value& output, const Values& inputs, const Values& wanted) : state_(std::make_unique<State>()) {
  State& state = *state_;
  const Value cotangent = Value::input(output.shape());
  Values results = reverse(output, cotangent, wanted);
  results.insert(results.begin(), output);
  Values leaves = inputs;
  leaves.push_back(cotangent);
  Values roots = results;
  for (const Value& leaf : leaves) roots.push_back(leaf);
  const Values order = topologicalOrder(roots);

  state.schedule = schedule(order, results, cotangent);
  const std::vector<Step>& steps = state.schedule.steps;

  std::vector<const float*> addresses(order.size());
  for (const Value& leaf : leaves) addresses[positionIn(order, leaf)] = state.inputs.emplace_back(leaf.size()).data();
  const auto retain = [&](size_t step) {
    if (!order[step].isConstant()) return;
    state.constants.push_back(order[step]);
    addresses[step] = order[step].data().data();
  };
  for (const Step& step : steps) {
    for (size_t i = 0; step.kernel && i < step.inputs.size(); ++i) {
      if (!step.kernel->hasPacked(i)) retain(step.inputs[i]);
    }
  }
  for (const Value& result : results) {
    state.results.push_back(steps[positionIn(order, result)].source);
    state.result_sizes.push_back(result.size());
    retain(state.results.back());
  }

  const std::vector<Group> untaped = groupsFor(state.schedule, state.results[0]);
  const MemoryPlan untaped_plan = planMemory(steps, untaped, untaped.size(), {state.results[0]});
  const MemoryPlan taped_plan = planMemory(steps, state.schedule.groups, state.schedule.forward_groups, state.results);
  state.arena = Buffer(std::max(untaped_plan.size, taped_plan.size));
  state.untaped = Pass(steps, untaped, untaped_plan, state.arena, addresses);
  state.taped = Pass(steps, state.schedule.groups, taped_plan, state.arena, addresses);
}

Program::~Program() = default;

std::span<float> Program::input(size_t index) { return state_->inputs[index]; }

std::span<const float> Program::evaluate() {
  state_->untaped.run(0, state_->untaped.groups());
  return state_->result(state_->untaped, 0);
}

std::span<const float> Program::forward() {
  state_->taped.run(0, state_->schedule.forward_groups);
  return state_->result(state_->taped, 0);
}

void Program::backward(std::span<const float> cotangent) {
  std::ranges::copy(cotangent, state_->inputs.back().begin());
  state_->taped.run(state_->schedule.forward_groups, state_->taped.groups());
}

std::span<const float> Program::gradient(size_t index) const { return state_->result(state_->taped, index + 1); }

}  // namespace fgsm
