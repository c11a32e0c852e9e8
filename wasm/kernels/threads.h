#pragma once

#include <cstddef>
#include <cstdint>

namespace fgsm {

/// Starts the pool, once and before any kernel is prepared. `count` includes the caller; a build without threads stays
/// at one.
void startThreads(int count);
size_t threadCount();

/// Makes every thread's scratch memory at least this many floats long. All kernels share it, and it stays in cache.
void reserveScratch(uint64_t size);

/// The calling thread's scratch memory, for the tasks of several loops to share. They must not use their own then.
float* sharedScratch();

/// What reading and writing one float costs, in multiply-adds.
inline constexpr uint64_t kMoveCost = 8;

/// `count` items cut into parts of nearly equal size, one task each.
class Partition {
 public:
  Partition() = default;
  /// A part holds at most about `most` items, and a multiple of `multiple` unless it is the last. The threads get equal
  /// shares if the whole, at `cost` multiply-adds an item, is worth waking them for.
  Partition(size_t count, size_t most, uint64_t cost, size_t multiple = 1);

  size_t largest() const { return largest_; }

  /// Calls `task(begin, end, scratch)` for each part. Tasks do not throw and do not nest.
  template <class Task>
  void run(const Task& task) const {
    dispatch([](const void* context, size_t begin, size_t end,
                float* scratch) { (*static_cast<const Task*>(context))(begin, end, scratch); },
             &task);
  }

 private:
  using Trampoline = void (*)(const void* context, size_t begin, size_t end, float* scratch);

  void dispatch(Trampoline task, const void* context) const;
  size_t begin(size_t part) const;

  size_t count_ = 0;
  size_t multiple_ = 1;
  size_t parts_ = 0;
  size_t largest_ = 0;
  bool shared_ = false;
};

}  // namespace fgsm
