#include "sched/newproc.h"

#include <alloca.h>

#include <cstring>
#include <utility>

#include "base/memory.h"
#include "base/words.h"
#include "sched/coro.h"
#include "sched/host.h"
#include "sched/idle.h"
#include "sched/local_queue.h"
#include "sched/preempt.h"
#include "sched/switch.h"
#include "sched/task.h"
#include "sched/upcalls.h"

namespace gort {
namespace {

uint64_t newGoid(Processor* pp) {
  constexpr uint64_t kBatch = 128;
  if (pp == nullptr) return sched.nextGoid.fetch_add(1, std::memory_order_relaxed);
  if (GORT_UNLIKELY(pp->nextGoid == pp->goidLimit)) {
    pp->nextGoid = sched.nextGoid.fetch_add(kBatch, std::memory_order_relaxed);
    pp->goidLimit = pp->nextGoid + kBatch;
  }
  return pp->nextGoid++;
}

// A class is the entry function and the creator's caller, since WaitGroup.Go has one go statement for everybody.
uint8_t classKeyOf(void (*fn)(void*), Creator creator, const Home* creatorsHome) {
  uintptr_t key = reinterpret_cast<uintptr_t>(fn);
  auto frame = reinterpret_cast<uintptr_t>(creator.frame);
  if (creatorsHome != nullptr && hasOption(GORT_SHARED_HOMES) && frame >= creatorsHome->limit &&
      frame + 2 * kWordSize <= creatorsHome->top) {
    key += 3 * static_cast<const uintptr_t*>(creator.frame)[1];
  }
  return key * 0x9e3779b97f4a7c15 >> 56;
}

GORT_NOINLINE void storeOddArgs(G* gp, const void* args, size_t size) {
  size_t padded = alignUp(size, kWordSize);
  if (size <= G::kWaitSpace) {
    gp->inlineWords = padded / kWordSize;
    memcpy(gp->waitSpace, args, size);
    return;
  }
  GExtra* extra = extraOf(gp);
  extra->args = memcpy(orOutOfMemory(malloc(padded)), args, size);
  extra->argsSize = padded;
}

GORT_ALWAYS_INLINE void storeArgs(G* gp, const void* args, size_t size) {
  gp->inlineWords = 0;
  if (size == 0) {
    *gp->waitSpaceAs<const void*>() = args;
  } else if (GORT_LIKELY(size <= G::kWaitSpace && size % kWordSize == 0)) {
    gp->inlineWords = size / kWordSize;
    copyWords(gp->waitSpace, args, size / kWordSize);
  } else {
    storeOddArgs(gp, args, size);
  }
}

GORT_ALWAYS_INLINE G* initG(Processor* pp, void (*fn)(void*), const void* args, size_t size, uint8_t flags,
                            Creator creator) {
  static constinit G nobody{};
  const G* parent = getg();
  if (GORT_UNLIKELY(parent == nullptr)) parent = &nobody;
  G* gp = nullptr;
  if (GORT_LIKELY(pp != nullptr)) {
    gp = pp->gfree.get();
    gp->gcCycle = pp->newGCycle;
    pp->counts.created.add();
  } else {
    requireStarted("gort_newproc");
    gp = gfgetShared();
    sched.foreignCreated.fetch_add(1);
  }
  gp->defers = nullptr;
  gp->panic = nullptr;
  gp->local = nullptr;
  gp->flags = flags;
  gp->classKey = classKeyOf(fn, creator, parent->home);
  gp->blockingCall = 0;
  gp->home = parent->home;
  gp->entry = fn;
  gp->goid = newGoid(pp);
  gp->parentGoid = parent->goid;
  gp->gopc = creator.pc;
  gp->inherited = parent->inherited;
  gp->bubble = parent->bubble;
  if ((flags & kGSystem) != 0) {
    gp->inherited = nullptr;
    gp->bubble = nullptr;
    sched.systemGs.fetch_add(1);
  }
  if (GORT_UNLIKELY(gp->bubble != nullptr)) bubbleJoin(gp);
  storeArgs(gp, args, size);
  return gp;
}

GORT_ALWAYS_INLINE void launch(Processor* pp, G* gp) {
  gp->status.store(GStatus::Runnable, std::memory_order_release);
  if (GORT_UNLIKELY(pp == nullptr)) {
    sched.runq.put(gp);
    return wakep();
  }
  runqputNext(pp, gp);
  announceWork();
}

GORT_NOINLINE void callWithLargeArgs(G* gp) {
  GExtra* extra = gp->extra;
  void* args = memcpy(alloca(extra->argsSize), extra->args, extra->argsSize);
  free(std::exchange(extra->args, nullptr));
  gp->entry(args);
}

// The wait space is cleared, so that the arguments do not keep objects alive for longer than the stack does.
GORT_ALWAYS_INLINE void* takeArgumentWord(G* gp, size_t index) {
  asm("");
  return std::exchange(gp->waitSpaceAs<void*>()[index], nullptr);
}

GORT_NOINLINE void callEntry(G* gp) {
  if (GORT_UNLIKELY(gp->extra != nullptr) && gp->extra->args != nullptr) return callWithLargeArgs(gp);
  size_t words = gp->inlineWords;
  if (words == 0) return gp->entry(takeArgumentWord(gp, 0));
  auto** args = static_cast<void**>(alloca(words * kWordSize));
  for (size_t i = 0; i < words; i++) args[i] = takeArgumentWord(gp, i);
  gp->entry(args);
}

// Returns the goroutine that a coroutine hands the thread to.
GORT_NOINLINE G* endWithExtra(Machine* mp, G* gp) {
  if (gp->extra->task != nullptr) finishTask(std::exchange(gp->extra->task, nullptr));
  if (gp->extra->host != nullptr) releaseHost(gp->extra->host);
  return gp->extra->coro != nullptr ? leaveCoroutine(mp, gp) : nullptr;
}

// Ends the running goroutine. If the next one has not started and `mayReturn`, it takes over the stack as it stands,
// with no switch at all, and is returned.
GORT_NOINLINE G* finishGoroutine(bool mayReturn) {
  Machine* mp = currentMachine();
  Processor* pp = currentProcessor();
  G* gp = mp->curg;
  if (GORT_UNLIKELY(mp->noPreempt != 0 || pp == nullptr)) {
    misuse("gort_newproc", "a goroutine must not end while it is pinned or in a blocking call");
  }
  G* next = GORT_UNLIKELY(gp->extra != nullptr) ? endWithExtra(mp, gp) : nullptr;
  if (GORT_UNLIKELY(gp->bubble != nullptr)) bubbleExit(gp);
  if (!maySwitchDirectly(mp, pp)) {
    if (next != nullptr) runqputNext(pp, std::exchange(next, nullptr));
  } else if (next == nullptr) {
    next = runqget(pp);
  }
  Home* home = gp->home;
  if (mayReturn && next != nullptr && (gp->flags & kGSharesHome) == 0 &&
      (next->flags & (kGStarted | kGSharesHome | kGLocked)) == 0) {
    if (home->census != nullptr) leaveCensus(home);
    if (wouldLivePrivately(pp, next, home->sizeClass)) {
      next->home = home;
      next->context = gp->context;  // Stale, but only a goroutine on its way out may have none.
      std::swap(next->fiber, gp->fiber);
      next->flags |= kGStarted;
      next->status.store(GStatus::Running, std::memory_order_relaxed);
      pp->switches.add();
      setCurrentG(mp, next);
      retireG(pp, gp);
      return next;
    }
  }
  switchTo(mp, next, Departure::Exit);
  __builtin_unreachable();
}

}  // namespace

void goroutineMain(Transfer from) {
  // The outermost frame, for frame-pointer walks.
  auto* link = static_cast<void* volatile*>(__builtin_frame_address(0));
  link[0] = nullptr;
  link[1] = nullptr;
  arrive(from);
  for (G* gp = getg();; gp = finishGoroutine(true)) callEntry(gp);
}

void goexit() {
  finishGoroutine(false);
  __builtin_unreachable();
}

G* newG(void (*fn)(void*), const void* args, size_t size, uint8_t flags, Creator creator) {
  return initG(currentProcessor(), fn, args, size, flags, creator);
}

void launchG(G* gp) { launch(currentProcessor(), gp); }

void newproc(void (*fn)(void*), const void* args, size_t size, Creator creator) {
  Processor* pp = currentProcessor();
  launch(pp, initG(pp, fn, args, size, 0, creator));
}

void newproc(void (*fn)(void*), const void* args, size_t size, uint8_t flags) {
  launchG(newG(fn, args, size, flags == kGSystem ? kGSystem | kGNeverShares : 0, GORT_CREATOR()));
}

void retireG(Processor* pp, G* gp) {
  if (GORT_UNLIKELY(gp->extra != nullptr)) destroy(std::exchange(gp->extra, nullptr));
  if (GORT_UNLIKELY((gp->flags & kGSystem) != 0)) sched.systemGs.fetch_sub(1);
  gp->fiber.release();
  gp->status.store(GStatus::Dead, std::memory_order_release);
  pp->counts.finished.add();
  pp->gfree.put(gp);
}

void discardG(Processor* pp, G* gp) {
  gp->fiber.release();
  if ((gp->flags & kGStarted) != 0) Fiber::forgetFrames(gp->context, gp->home->top);
  if (gp->saved != nullptr) freeStackCopy(pp->housing.copies, gp);
  if ((gp->flags & kGPreempted) != 0) free(gp->waitSpaceAs<PreemptedState>()->vectorRegisters);
  if (gp->extra == nullptr) return;
  if (gp->extra->task != nullptr) dropTask(gp->extra->task);
  free(gp->extra->args);
  destroy(gp->extra);
}

int64_t userGoroutineCount() {
  // Endings first, so that a goroutine counted as finished is also counted as created.
  uint64_t finished = 0;
  for (const Processor* pp : processorsEver()) finished += pp->counts.finished.read();
  std::atomic_thread_fence(std::memory_order_acquire);
  uint64_t created = sched.foreignCreated.load();
  for (const Processor* pp : processorsEver()) created += pp->counts.created.read();
  return static_cast<int64_t>(created - finished) - sched.systemGs.load();
}

}  // namespace gort
