// The order of all locks. A thread takes only locks that rank above those it holds; debug builds check it.
#pragma once

#include <cstdint>

namespace gort {

enum class LockRank : uint8_t {
  Lifecycle,
  Sysmon,
  Exec,
  PollDesc,
  Chan,  // Select holds several, in address order.
  Semaphore,
  Bubble,
  Timers,  // A retiring P's, then its heir's.
  Finalizers,
  HeapSpecials,
  HeapCentral,
  HeapPages,
  GcWork,
  Join,
  Home,
  Sched,
  GlobalRunq,
  HomePool,
  Pool,
  Leaf,  // Nothing is taken under it.
};

#ifdef GORT_DEBUG
void noteLocked(LockRank rank);
void noteUnlocked(LockRank rank);
#else
inline void noteLocked(LockRank) {}
inline void noteUnlocked(LockRank) {}
#endif

}  // namespace gort
