#include "netpoll/poll_desc.h"

#include <initializer_list>
#include <new>

#include "base/fatal.h"
#include "base/pool.h"
#include "sched/sched.h"
#include "timer/timers.h"

namespace gort {
namespace {

enum : uintptr_t { kQuiet, kSignalled };

// A token is an address, with the low bits of the generation above it.
constexpr int kAddressBits = 48;

FixedPool pool(alignUp(sizeof(PollDesc), kCacheLine));

// A waiter is counted by the P on which it parks, so that Ps do not share a counter.
constexpr uint32_t kWaiterShards = 16;
struct alignas(kCacheLine) WaiterCount {
  std::atomic<int32_t> count;
} waiterCounts[kWaiterShards];

void wakeIfAny(G* gp) {
  if (gp != nullptr) goready(gp);
}

}  // namespace

PollDesc::PollDesc()
    : read_([](void* self, Nanos) { static_cast<PollDesc*>(self)->expireIfDue(GORT_POLL_READ); }, this),
      write_([](void* self, Nanos) { static_cast<PollDesc*>(self)->expireIfDue(GORT_POLL_WRITE); }, this) {}

PollDesc* PollDesc::open(int fd) {
  auto* desc = static_cast<PollDesc*>(pool.allocate());
  if (!desc->constructed_) new (desc) PollDesc;
  desc->fd_ = fd;
  desc->trustedWaits_ = 0;
  desc->read_.state.store(kQuiet, std::memory_order_relaxed);
  desc->write_.state.store(kQuiet, std::memory_order_relaxed);
  return desc;
}

void PollDesc::close() {
  if (read_.state.load() > kSignalled || write_.state.load() > kSignalled)
    misuse("gort_poll_close", "a goroutine is waiting on the descriptor; call gort_poll_unblock first");
  setDeadline(0, GORT_POLL_READ | GORT_POLL_WRITE);
  flags_.store(alignDown(flags_.load(), kGeneration) + kGeneration);
  pool.free(this);
}

void PollDesc::freeAll() {
  pool.releaseAll();
  for (WaiterCount& shard : waiterCounts) shard.count.store(0);
}

bool PollDesc::anyWaiters() {
  for (const WaiterCount& shard : waiterCounts)
    if (shard.count.load() != 0) return true;
  return false;
}

uint64_t PollDesc::token() const {
  return reinterpret_cast<uintptr_t>(this) | uint64_t{flags_.load() / kGeneration} << kAddressBits;
}

G* PollDesc::Side::signal() {
  uintptr_t seen = state.load();
  while (seen != kSignalled && !state.compare_exchange_weak(seen, seen == kQuiet ? kSignalled : kQuiet)) {
  }
  if (seen <= kSignalled) return nullptr;
  waiterCounts[waiterShard].count.fetch_sub(1);
  return reinterpret_cast<G*>(seen);
}

void PollDesc::deliver(uint64_t token, Event event, GList& ready) {
  auto* desc = reinterpret_cast<PollDesc*>(token & ((uint64_t{1} << kAddressBits) - 1));
  // The generation shares a word with kFailed, so that a stale error cannot reach the object's next use.
  for (uint32_t flags = desc->flags_.load();;) {
    if (static_cast<uint16_t>(flags / kGeneration) != token >> kAddressBits) return;
    uint32_t wanted = event.onlyError ? flags | kFailed : flags & ~kFailed;
    if (event.directions & GORT_POLL_READ) wanted &= ~kDrained;
    if (event.irregular) wanted |= kIrregular;
    if (wanted == flags || desc->flags_.compare_exchange_weak(flags, wanted)) break;
  }
  for (int32_t direction : {GORT_POLL_READ, GORT_POLL_WRITE}) {
    if ((event.directions & direction) == 0) continue;
    if (G* gp = desc->side(direction).signal()) ready.push(gp);
  }
}

gort_status PollDesc::check(int32_t direction) const {
  uint32_t flags = flags_.load();
  if (flags & kClosing) return GORT_CLOSED;
  if (flags & direction) return GORT_TIMEOUT;
  // A write that follows will give a better error.
  return (flags & kFailed) && direction == GORT_POLL_READ ? GORT_POLL_ERROR : GORT_OK;
}

gort_status PollDesc::reset(int32_t direction) {
  uintptr_t signalled = kSignalled;
  std::atomic<uintptr_t>& state = side(direction).state;
  if (state.load() == kSignalled) state.compare_exchange_strong(signalled, kQuiet);
  return check(direction);
}

gort_status PollDesc::wait(int32_t direction) {
  requireGoroutine("gort_poll_wait");
  if (gort_status status = check(direction)) return status;
  auto commit = [](G* gp, void* arg) {
    auto& side = *static_cast<Side*>(arg);
    side.waiterShard = getp()->id % kWaiterShards;
    std::atomic<int32_t>& waiters = waiterCounts[side.waiterShard].count;
    waiters.fetch_add(1);
    uintptr_t seen = kQuiet;
    if (side.state.compare_exchange_strong(seen, reinterpret_cast<uintptr_t>(gp))) return true;
    if (seen != kSignalled) misuse("gort_poll_wait", "only one goroutine at a time may wait in each direction");
    waiters.fetch_sub(1);
    side.state.store(kQuiet);
    return false;
  };
  gopark(commit, &side(direction), GORT_WAIT_IO);
  return check(direction);
}

void PollDesc::expireIfDue(int32_t direction) {
  {
    LockGuard guard(lock_);
    if (side(direction).deadline > os::nanotime()) return;
    flags_.fetch_or(direction);
  }
  wakeIfAny(side(direction).signal());
}

bool PollDesc::hasDeadline(int32_t direction) {
  LockGuard guard(lock_);
  return side(direction).deadline != kNever;
}

void PollDesc::setDeadline(Nanos timeout, int32_t directions) {
  Nanos deadline = timeout > 0 ? deadlineAfter(os::nanotime(), timeout) : kNever;
  {
    LockGuard guard(lock_);
    if (timeout < 0)
      flags_.fetch_or(directions);
    else if (flags_.load() & directions)
      flags_.fetch_and(~directions);
    for (int32_t direction : {GORT_POLL_READ, GORT_POLL_WRITE}) {
      Side& changed = side(direction);
      if ((directions & direction) == 0 || changed.deadline == deadline) continue;
      changed.deadline = deadline;
      if (deadline == kNever)
        deltimer(&changed.timer);
      else
        modtimer(&changed.timer, deadline, 0);
    }
  }
  if (timeout >= 0) return;
  if (directions & GORT_POLL_READ) wakeIfAny(read_.signal());
  if (directions & GORT_POLL_WRITE) wakeIfAny(write_.signal());
}

void PollDesc::unblock() {
  flags_.fetch_or(kClosing);
  setDeadline(-1, GORT_POLL_READ | GORT_POLL_WRITE);
}

}  // namespace gort
