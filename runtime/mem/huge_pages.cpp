#include "mem/huge_pages.h"

#include <algorithm>

#include "mem/region.h"
#include "os/clock.h"
#include "os/mapping.h"

namespace gort::mem {
namespace {

// More than its 512 small pages would have taken.
constexpr Nanos kSlowFault = 1500 * kMicrosecond;
constexpr size_t kShortestBackoff = 4 * kHugePageBytes, kLongestBackoff = 64 * kHugePageBytes;

}  // namespace

void HugePagePolicy::prepare(size_t start, size_t end, bool usedSoon) {
  char* heap = regions.objects.as<char>();
  size_t from, to = alignUp(end, kHugePageBytes);
  bool huge;
  {
    LockGuard guard(lock_);
    from = decided_;
    decided_ = std::max(from, to);
    huge = from >= smallUntil_;
    if (from < to) os::adviseHugePages(heap + from, to - from, huge);
  }
  if (from >= to || !huge) {
    if (usedSoon && start >= kHugePageBytes) os::populatePages(heap + start, end - start);
    return;
  }

  Nanos before = os::realNanotime();
  os::populatePages(heap + std::max(start, from), os::kPageSize);
  bool slow = os::realNanotime() - before > kSlowFault;
  LockGuard guard(lock_);
  backoff_ = slow ? std::clamp(2 * backoff_, kShortestBackoff, kLongestBackoff) : backoff_ / 2;
  if (!slow) return;
  smallUntil_ = decided_ + backoff_;
  if (size_t rest = alignDown(std::max(start, from), kHugePageBytes) + kHugePageBytes; rest < to)
    os::adviseHugePages(heap + rest, to - rest, false);
}

}  // namespace gort::mem
