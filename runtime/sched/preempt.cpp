#include "sched/preempt.h"

#include <cpuid.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/env.h"
#include "base/memory.h"
#include "sched/local_queue.h"
#include "sched/simulation.h"
#include "sched/switch.h"
#include "sched/switch_points.h"
#include "sched/timeline.h"
#include "sched/world.h"
#include "trace/code.h"

extern "C" {
// The state components that amd64.S saves; 0 without XSAVE.
GORT_HIDDEN __attribute__((used)) uint32_t gortXsaveMask;
GORT_HIDDEN void gortAsyncPreempt();
}

namespace gort {
namespace {

constexpr size_t kLegacyArea = 512;
size_t bufferSize = kLegacyArea;
bool useSignals = false;

void yieldToPreemption(Machine* mp, Processor* pp) {
  G* gp = mp->curg;
  if (!pp->attends(kAttendStop)) {
    pp->counts.preemptions.add();
    traceInstant(pp, "preempt", "goroutine", static_cast<int64_t>(gp->goid));
    gp->flags |= kGComputes;
    noteLongRun(pp, gp);
    demoteRunnext(pp);
    return switchTo(mp, nullptr, Departure::Requeue);
  }
  // A stop of the world does not cost it its turn.
  switchTo(mp, nullptr, Departure::Interrupt);
}

}  // namespace

extern "C" GORT_HIDDEN __attribute__((used)) void gortPreempted(void* vectorRegisters, uintptr_t frame) {
  const bool atSwitchPoint = vectorRegisters == gortSwitchPointBuffer;
  if (atSwitchPoint && !simulationSwitchesHere()) return;
  auto spareBuffer = [=]() -> void*& {
    return atSwitchPoint ? gortSwitchPointBuffer : currentMachine()->registerBuffer;
  };
  G* gp = getg();
  spareBuffer() = newRegisterBuffer();
  *gp->waitSpaceAs<PreemptedState>() = {vectorRegisters, frame};
  gp->flags |= kGPreempted;
  atSwitchPoint ? gosched() : yieldToPreemption(currentMachine(), currentProcessor());
  gp->flags &= ~kGPreempted;
  // Nothing can use the buffer again before this goroutine has loaded it and is back in its own code.
  free(std::exchange(spareBuffer(), vectorRegisters));
}

void initPreemption() {
  useSignals = hasOption(GORT_PREEMPT) && godebugInteger("asyncpreemptoff") == 0;
  if (bufferSize != kLegacyArea) return;
  // CPUID is slow under a hypervisor, so the size is that of the standard layout up to the last component saved.
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
  __cpuid(1, eax, ebx, ecx, edx);
  if ((ecx & bit_OSXSAVE) == 0) return;
  constexpr uint32_t kUpToAvx512 = 0xe7;  // x87, SSE, AVX, opmasks, and the rest of the ZMM registers.
  constexpr size_t kHeader = 64;
  asm("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
  gortXsaveMask = eax & kUpToAvx512;
  bufferSize = kLegacyArea + kHeader;
  if (int last = 31 - __builtin_clz(gortXsaveMask); last >= 2) {
    __cpuid_count(0xd, last, eax, ebx, ecx, edx);
    bufferSize = alignUp(ebx + eax, kCacheLine);
  }
}

size_t registerBufferSize() { return bufferSize; }

void* newRegisterBuffer() { return memset(orOutOfMemory(aligned_alloc(kCacheLine, bufferSize)), 0, bufferSize); }

void signalMachine(Machine* mp) {
  if (pid_t tid = mp->tid.load(); tid != 0) tgkill(getpid(), tid, kPreemptSignal);
}

void preemptP(P* p) {
  auto* pp = static_cast<Processor*>(p);
  pp->attention.fetch_or(kAttendPreempt);
  Machine* mp = pp->m.load(std::memory_order_relaxed);
  if (!useSignals || mp == nullptr || mp == getm() || pp->caller.load(std::memory_order_relaxed) != nullptr) return;
  if (__atomic_load_n(&mp->curg, __ATOMIC_RELAXED) != nullptr && !mp->signalPending.exchange(true)) signalMachine(mp);
}

void preemptFromSignal(Machine* mp, ucontext_t* context) {
  constexpr uintptr_t kRoomNeeded = 4096;
  mp->signalPending.store(false);
  if (!useSignals || !onGoroutine() || mp->noPreempt != 0 || !currentProcessor()->attends(kAttendPreempt)) return;
  greg_t* registers = context->uc_mcontext.gregs;
  auto sp = static_cast<uintptr_t>(registers[REG_RSP]);
  const Home* home = getg()->home;
  if (sp > home->top || sp < home->limit + kRoomNeeded || !isPreemptible(registers[REG_RIP])) return;
  auto* words = reinterpret_cast<greg_t*>(sp - kRedZone) - 3;
  words[2] = registers[REG_RIP];
  words[1] = registers[REG_RBP];
  words[0] = reinterpret_cast<greg_t>(mp->registerBuffer);
  registers[REG_RSP] = reinterpret_cast<greg_t>(words);
  registers[REG_RBP] = reinterpret_cast<greg_t>(words + 1);
  registers[REG_RIP] = reinterpret_cast<greg_t>(gortAsyncPreempt);
}

void attendPreemption() {
  Machine* mp = currentMachine();
  if (onGoroutine() && mp->noPreempt == 0) yieldToPreemption(mp, currentProcessor());
}

void attendSyncPoint() {
  if (!sched.simulating) return attendPreemption();
  if (simulationSwitchesHere()) gosched();
}

}  // namespace gort
