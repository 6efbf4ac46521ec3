#include "sched/all_threads.h"

#include "os/syscall.h"
#include "sched/preempt.h"
#include "sched/world.h"

namespace gort {
namespace {

// Published by Machine::repeatSyscall.
const uintptr_t* pendingCall;
intptr_t expectedResult;

void repeatOn(Machine* mp) {
  if (mp == getm()) return;
  // A thread that has been created but has not attached yet will do so without any lock.
  for (Backoff backoff; mp->starting.load();) backoff.wait();
  if (mp->tid.load() == 0) return;
  mp->repeatSyscall.store(true);
  signalMachine(mp);
  for (Backoff backoff; mp->repeatSyscall.load();) backoff.wait();
}

}  // namespace

intptr_t allThreadsSyscall(const uintptr_t call[7]) {
  constexpr intptr_t kLowestError = -4095;
  stopTheWorld("AllThreadsSyscall");
  threadCreationLock().lock();
  intptr_t result = os::rawSyscall(call);
  if (result >= 0 || result < kLowestError) {
    pendingCall = call;
    expectedResult = result;
    forEachMachine([](Machine* mp) { repeatOn(mp); });
  }
  threadCreationLock().unlock();
  startTheWorld();
  return result;
}

void repeatSyscallIfAsked(Machine* mp) {
  if (!mp->repeatSyscall.load()) return;
  if (os::rawSyscall(pendingCall) != expectedResult) {
    fatal("AllThreadsSyscall6 results differ between threads; runtime corrupted");
  }
  mp->repeatSyscall.store(false);
}

}  // namespace gort
