#include "kernels/threads.h"

#include <pthreadpool.h>

#include <algorithm>
#include <vector>

#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

namespace {

/// About 20 µs of multiply-adds: below that, handing work over costs more than it saves.
constexpr uint64_t kWorthSharing = 500'000;

pthreadpool_t pool = nullptr;

std::vector<Buffer>& scratches() {
  static std::vector<Buffer> buffers(1);
  return buffers;
}

}  // namespace

void startThreads(int count) {
  pool = pthreadpool_create(count);
  scratches().resize(threadCount());
}

size_t threadCount() { return pthreadpool_get_threads_count(pool); }

void reserveScratch(uint64_t size) {
  for (Buffer& scratch : scratches()) {
    if (scratch.size() < size) scratch = Buffer(size);
  }
}

float* sharedScratch() { return scratches()[0].data(); }

Partition::Partition(size_t count, size_t most, uint64_t cost, size_t multiple)
    : count_(count), multiple_(multiple), shared_(threadCount() > 1 && count * cost >= kWorthSharing) {
  const size_t units = divideUp(count, multiple);
  parts_ = divideUp(units, std::max<size_t>(most / multiple, 1));
  if (shared_) parts_ = roundUp(parts_, threadCount());
  parts_ = std::min(parts_, units);
  largest_ = parts_ == 0 ? 0 : std::min(divideUp(units, parts_) * multiple, count);
}

void Partition::dispatch(Trampoline task, const void* context) const {
  auto run_part = [&](size_t thread, size_t part) {
    task(context, begin(part), begin(part + 1), scratches()[thread].data());
  };
  pthreadpool_parallelize_1d_with_thread(
      shared_ ? pool : nullptr,
      [](void* run, size_t thread, size_t part) { (*static_cast<decltype(run_part)*>(run))(thread, part); }, &run_part,
      parts_, 0);
}

size_t Partition::begin(size_t part) const {
  const uint64_t units = divideUp(count_, multiple_);
  return std::min(static_cast<size_t>(units * part / parts_) * multiple_, count_);
}

}  // namespace fgsm
