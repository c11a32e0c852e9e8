#include "kernels/threads.h"

#include <pthreadpool.h>

#include <algorithm>
#include <vector>

#include "tensor/buffer.h"
#include "tensor/shape.h"

namespace fgsm {

namespace {

/// About 4 µs of multiply-adds: below that, handing work over costs more than it saves.
constexpr uint64_t kWorthSharing = 100'000;

pthreadpool_t pool = nullptr;

/// Threads that other programs force onto one core take turns, and each spins while it waits for the other: several
/// times slower than one thread. The sign is that the caller does all of a loop or none of it. The pool then rests.
class Crowding {
 public:
  bool mayShare() {
    if (rest_ == 0) return true;
    --rest_;
    return false;
  }

  void note(size_t own_parts, size_t parts) {
    lopsided_ = own_parts == 0 || own_parts == parts ? lopsided_ + 1 : 0;
    if (lopsided_ < kLopsidedLoops) return;
    lopsided_ = 0;
    rest_ = kRestLoops;
  }

 private:
  static constexpr int kLopsidedLoops = 4;
  static constexpr int kRestLoops = 256;
  int lopsided_ = 0;
  int rest_ = 0;
};

Crowding crowding;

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
  size_t own_parts = 0;
  auto run_part = [&](size_t thread, size_t part) {
    if (thread == 0) ++own_parts;
    task(context, begin(part), begin(part + 1), scratches()[thread].data());
  };
  const bool shares = shared_ && parts_ > 1 && crowding.mayShare();
  pthreadpool_parallelize_1d_with_thread(
      shares ? pool : nullptr,
      [](void* run, size_t thread, size_t part) { (*static_cast<decltype(run_part)*>(run))(thread, part); }, &run_part,
      parts_, 0);
  if (shares) crowding.note(own_parts, parts_);
}

size_t Partition::begin(size_t part) const {
  const uint64_t units = divideUp(count_, multiple_);
  return std::min(static_cast<size_t>(units * part / parts_) * multiple_, count_);
}

}  // namespace fgsm
