// What the calling thread is running.
//
// A goroutine that parks may resume on another thread, and compilers keep the addresses of thread-locals across
// calls. So each accessor is one volatile load through %fs, and nothing else reads these variables.
#pragma once

#include "sched/g.h"
#include "sched/p.h"

extern "C" {
extern GORT_HIDDEN GORT_THREAD_LOCAL gort::M* gortCurrentM;
extern GORT_HIDDEN GORT_THREAD_LOCAL gort::P* gortCurrentP;
}

#define GORT_TLS_LOAD(variable, out) \
  asm volatile("movq " #variable "@gottpoff(%%rip), %0\n\tmovq %%fs:(%0), %0" : "=r"(out) : : "memory")
#define GORT_TLS_STORE(variable, value)                                         \
  do {                                                                          \
    uintptr_t offset_;                                                          \
    asm volatile("movq " #variable "@gottpoff(%%rip), %0\n\tmovq %1, %%fs:(%0)" \
                 : "=&r"(offset_)                                               \
                 : "r"(static_cast<const void*>(value))                         \
                 : "memory");                                                   \
  } while (false)

namespace gort {

// What other parts of the runtime see of a thread; sched/machine.h has the rest.
struct M {
  G* curg = nullptr;      // The goroutine that it runs, also while that one borrows g0. Null between goroutines.
  int32_t noPreempt = 0;  // While positive, curg is not preempted, and must not park.
  G g0{};
};

// The running goroutine; the thread's g0 on its own stack; null on a thread that is not the runtime's.
GORT_ALWAYS_INLINE G* getg() {
  G* gp;
  GORT_TLS_LOAD(gort_current, gp);
  return gp;
}
// Null on a thread that is not the runtime's.
GORT_ALWAYS_INLINE M* getm() {
  M* mp;
  GORT_TLS_LOAD(gortCurrentM, mp);
  return mp;
}
// Null on such a thread too, in a blocking call, and on sysmon.
GORT_ALWAYS_INLINE P* getp() {
  P* pp;
  GORT_TLS_LOAD(gortCurrentP, pp);
  return pp;
}

// Whether the caller is on a goroutine's stack, where it may park. g0 has no home.
GORT_ALWAYS_INLINE bool onGoroutine() {
  G* gp = getg();
  return gp != nullptr && gp->home != nullptr && getp() != nullptr;
}

// The running goroutine; reports misuse of `function` if the caller cannot park.
[[noreturn]] void misuseOffGoroutine(const char* function);
GORT_ALWAYS_INLINE G* requireGoroutine(const char* function) {
  if (GORT_UNLIKELY(!onGoroutine())) misuseOffGoroutine(function);
  return getg();
}

// Any thread.
uint64_t foreignRandom();
inline uint64_t cheaprand() {
  P* pp = getp();
  return GORT_LIKELY(pp != nullptr) ? pp->random.next() : foreignRandom();
}
inline uint32_t cheaprandn(uint32_t bound) { return (cheaprand() >> 32) * bound >> 32; }

}  // namespace gort
