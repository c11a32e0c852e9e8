#include "autodiff/memory_plan.h"

#include <algorithm>
#include <limits>

namespace fgsm {

namespace {

constexpr size_t kForever = std::numeric_limits<size_t>::max();

struct Use {
  size_t group = 0;
  size_t step = 0;
};

/// A block that one step writes, and then those that run in place on it.
struct Block {
  size_t size;
  size_t first_group;
  size_t last_group;
  uint64_t offset = 0;
};

std::vector<Use> lastUses(const std::vector<Step>& steps, const std::vector<Group>& groups, size_t forward_groups,
                          const std::vector<size_t>& results) {
  std::vector<Use> last(steps.size());
  std::vector<size_t> made_in(steps.size());
  for (size_t g = 0; g < groups.size(); ++g) {
    for (const size_t step : groups[g]) {
      made_in[step] = g;
      last[step] = {g, step};
      for (const size_t input : steps[step].inputs) {
        const bool crosses = made_in[input] < forward_groups && g >= forward_groups;
        last[input] = {crosses ? kForever : g, step};
      }
    }
  }
  for (const size_t result : results) last[result].group = kForever;
  return last;
}

/// Gives each block the lowest gap that holds it, which keeps the working set small. Lasting blocks go on top.
uint64_t place(std::vector<Block>& blocks) {
  uint64_t size = 0;
  std::vector<Block*> live;
  for (Block& block : blocks) {
    if (block.last_group == kForever) continue;
    std::erase_if(live, [&](const Block* other) { return other->last_group < block.first_group; });
    auto next = live.begin();
    for (; next != live.end() && (*next)->offset < block.offset + block.size; ++next) {
      block.offset = (*next)->offset + (*next)->size;
    }
    live.insert(next, &block);
    size = std::max(size, block.offset + block.size);
  }
  for (Block& block : blocks) {
    if (block.last_group == kForever) block.offset = std::exchange(size, size + block.size);
  }
  return size;
}

}  // namespace

MemoryPlan planMemory(const std::vector<Step>& steps, const std::vector<Group>& groups, size_t forward_groups,
                      const std::vector<size_t>& results) {
  const std::vector<Use> last = lastUses(steps, groups, forward_groups, results);
  std::vector<Block> blocks;
  std::vector<size_t> block_of(steps.size());
  for (size_t g = 0; g < groups.size(); ++g) {
    const Step& head = steps[groups[g][0]];
    for (const size_t index : groups[g]) {
      const Step& step = steps[index];
      const auto overwritable = [&](size_t input) {
        const bool head_reads = head.kernel->asPointwise() == nullptr && std::ranges::count(head.inputs, input) > 0;
        return steps[input].kernel && steps[input].bytes == step.bytes && last[input].group == g &&
               last[input].step == index && !head_reads;
      };
      const auto input = std::ranges::find_if(step.inputs, overwritable);
      if (input != step.inputs.end() && step.kernel->asPointwise() != nullptr) {
        block_of[index] = block_of[*input];
        blocks[block_of[index]].last_group = last[index].group;
      } else {
        block_of[index] = blocks.size();
        blocks.push_back({roundUp(divideUp(step.bytes, sizeof(float)), Buffer::kSpare), g, last[index].group});
      }
    }
  }

  MemoryPlan plan{std::vector<uint64_t>(steps.size()), place(blocks)};
  for (const Group& group : groups) {
    for (const size_t step : group) plan.offsets[step] = blocks[block_of[step]].offset;
  }
  return plan;
}

}  // namespace fgsm
