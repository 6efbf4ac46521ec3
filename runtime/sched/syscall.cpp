#include "sched/syscall.h"

#include <iterator>
#include <utility>

#include "base/words.h"
#include "os/clock.h"
#include "os/syscall.h"
#include "sched/idle.h"
#include "sched/stopping.h"
#include "sched/switch.h"
#include "sched/sysmon.h"
#include "sched/timeline.h"

namespace gort {
namespace {

// A call that lasts less than this is not worth waking another thread for.
constexpr Nanos kBrief = 15 * kMicrosecond;

// Values of G::blockingCall.
constexpr uint8_t kNoHistory = 0;
constexpr uint8_t kClientCall = 1;
constexpr uint8_t kNothingBlocks = 255;
uint8_t keyOfSyscall(uintptr_t number) { return number % 253 + 2; }

// What last blocked in each class, for goroutines with no history of their own. Relaxed: a hint, and seldom written.
std::atomic<uint8_t> classBlockingCall[Housing::kClasses];

bool expectedToBlock(const G* gp, uint8_t key) {
  if (gp->blockingCall != kNoHistory) return gp->blockingCall == key;
  return classBlockingCall[gp->classKey].load(std::memory_order_relaxed) == key;
}

GORT_NOINLINE void learn(G* gp, uint8_t blockingCall) {
  if (sched.simulating) return;
  gp->blockingCall = blockingCall;
  std::atomic<uint8_t>& shared = classBlockingCall[gp->classKey];
  if (shared.load(std::memory_order_relaxed) != blockingCall) shared.store(blockingCall, std::memory_order_relaxed);
}

// Without this, a thread back from a long call would sleep, only to be woken when sysmon retakes the same P.
GORT_NOINLINE bool takePFromCall(Machine* mp) {
  if (mp->callStart == 0 || worldIsStopping()) return false;
  for (Processor* pp : processors()) {
    if (!retakeFromCall(pp)) continue;
    acquirep(mp, pp);
    return true;
  }
  return false;
}

GORT_NOINLINE void handOffNow(Machine* mp, Processor* pp) {
  addExternalWakers(1);
  sched.handoffs.fetch_add(1, std::memory_order_relaxed);
  if (GORT_UNLIKELY(sched.tracing)) traceSliceEnd(pp);
  traceInstant(pp, "hand-off");
  handoffp(pp);
  // The time that waking another thread took is not the call's.
  if (mp->callStart != 0) mp->callStart = os::realNanotime();
}

GORT_ALWAYS_INLINE void leaveP(Machine* mp, G* gp, uint8_t key) {
  Processor* pp = releasep();
  pp->syscalltick.add();
  mp->callKey = key;
  mp->oldp = pp;
  // Release: a reader of the stack that sees the status also sees the saved registers.
  gp->status.store(GStatus::Syscall, std::memory_order_release);
  mp->callStart = GORT_UNLIKELY(expectedToBlock(gp, key)) ? os::realNanotime() : 0;
  if (GORT_UNLIKELY(mp->callStart != 0 || pp->attends(kAttendStop))) {
    mp->oldp = nullptr;
    return handOffNow(mp, pp);
  }
  // Release and acquire pass the P to whoever clears this.
  pp->caller.store(mp, std::memory_order_release);
}

// False if the P was taken and no other is idle. The thread then still counts as an external waker.
GORT_ALWAYS_INLINE bool regainP(Machine* mp, G* gp) {
  Processor* pp = mp->oldp;
  Machine* expected = mp;
  bool kept = pp != nullptr && pp->caller.compare_exchange_strong(expected, nullptr, std::memory_order_acquire);
  if (GORT_UNLIKELY(mp->callStart != 0)) {
    if (os::realNanotime() - mp->callStart < kBrief) learn(gp, kNothingBlocks);
  } else if (GORT_UNLIKELY(!kept) && pp != nullptr) {
    learn(gp, mp->callKey);
  }
  if (GORT_LIKELY(kept)) {
    acquirep(mp, pp);
    return true;
  }
  // A host that is waiting for its thread must get it back, though the request went to the P that it lost.
  if (mp->lockedg == nullptr && shouldLeave(mp)) return false;
  if (!tryAcquireIdleP(mp) && !takePFromCall(mp)) return false;
  sched.externalWakers.fetch_sub(1);
  if (GORT_UNLIKELY(sched.tracing)) traceSliceBegin(currentProcessor(), gp);
  return true;
}

// Moves the goroutine's frames out of its home if the kernel is given an address among them.
void redirectStackArguments(Processor* pp, G* gp, uintptr_t call[7]) {
  auto low = reinterpret_cast<uintptr_t>(gp->context);
  for (int i = 1; i < 7; i++) {
    if (call[i] < low || call[i] >= gp->home->top) continue;
    evictOccupant(pp, gp->home);
    call[i] += reinterpret_cast<uintptr_t>(gp->saved) - low;
  }
}

}  // namespace

extern "C" GORT_HIDDEN __attribute__((used)) void gortEntersyscall(const BlockedState::Registers* registers) {
  G* gp = requireGoroutine("gort_entersyscall");
  auto* state = gp->waitSpaceAs<BlockedState>();
  state->registers = *registers;
  state->sp = reinterpret_cast<uintptr_t>(registers + 1);
  leaveP(currentMachine(), gp, kClientCall);
}

void exitsyscall() {
  Machine* mp = currentMachine();
  G* gp = getg();
  if (GORT_UNLIKELY(gp == nullptr || gp->status.load(std::memory_order_relaxed) != GStatus::Syscall)) {
    misuse("gort_exitsyscall", "it must follow gort_entersyscall");
  }
  if (GORT_LIKELY(regainP(mp, gp) && !currentProcessor()->attends(kAttendObserve | kAttendGc | kAttendStop))) {
    gp->status.store(GStatus::Running, std::memory_order_relaxed);
    return preemptPoint();
  }
  switchTo(mp, nullptr, Departure::Reacquire);
  preemptPoint();
}

GORT_NOINLINE intptr_t blockingSyscall(const uintptr_t call[7]) {
  if (!onGoroutine() || getm()->noPreempt != 0) return os::rawSyscall(call);
  G* gp = getg();
  auto* state = gp->waitSpaceAs<BlockedState>();
  copyWords(state->call, call, std::size(state->call));
  if ((gp->flags & kGSharesHome) != 0) {
    state->registers.pc = 0;
    switchTo(currentMachine(), nullptr, Departure::Syscall);
    intptr_t result = state->result;
    preemptPoint();
    return result;
  }
  // This puts the callers' registers in this frame, where the collector finds them.
  __builtin_unwind_init();
  state->registers.fp = *static_cast<uintptr_t*>(__builtin_frame_address(0));
  state->registers.pc = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  asm volatile("movq %%rsp, %0" : "=r"(state->sp));
  leaveP(currentMachine(), gp, keyOfSyscall(call[0]));
  intptr_t result = os::rawSyscall(call);
  exitsyscall();
  return result;
}

void expectToBlock(uintptr_t number) { getg()->blockingCall = keyOfSyscall(number); }

void syscallOnG0(Machine* mp, G* gp) {
  auto* state = gp->waitSpaceAs<BlockedState>();
  Processor* pp = currentProcessor();
  redirectStackArguments(pp, gp, state->call);
  releaseHome(pp, gp->home);
  if (std::exchange(mp->owesWake, false)) wakep();
  leaveP(mp, gp, keyOfSyscall(state->call[0]));
  state->result = os::rawSyscall(state->call);
  regainP(mp, gp);
}

G* reacquireOnG0(Machine* mp, G* gp) {
  Processor* pp = currentProcessor();
  gp->status.store(GStatus::Runnable, std::memory_order_release);
  if (mp->departure == Departure::Reacquire && (gp->flags & kGSharesHome) != 0) releaseHome(pp, gp->home);
  if (pp != nullptr) return gp;
  sched.runq.put(gp);
  sched.externalWakers.fetch_sub(1);
  // A P may have gone idle meanwhile. Unless this thread is wired, it looks for itself.
  std::atomic_thread_fence(std::memory_order_seq_cst);
  if (mp->viaG0) wakep();
  return nullptr;
}

bool retakeFromCall(Processor* pp) {
  Machine* caller = pp->caller.load(std::memory_order_relaxed);
  if (caller == nullptr) return false;
  addExternalWakers(1);
  if (pp->caller.compare_exchange_strong(caller, nullptr, std::memory_order_acquire)) {
    if (GORT_UNLIKELY(sched.tracing)) traceSliceEnd(pp);
    return true;
  }
  addExternalWakers(-1);
  return false;
}

}  // namespace gort
