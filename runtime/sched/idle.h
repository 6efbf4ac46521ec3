// Idle Ps and threads, and who wakes them.
//
// Go wakes a thread for every goroutine that becomes runnable while a P is idle, although most are run by their waker a
// moment later. Here a thread that finds only such fleeting work becomes the *watcher*: it gives up its P and looks in
// every few tens of microseconds for a goroutine that has been left waiting. While there is a watcher, work in a
// running P's own queue wakes nobody. Work that no running P will reach always does; sched/seekers.h has that protocol.
#pragma once

#include "sched/state.h"

namespace gort {

// Binds `pp` to the calling thread, or unbinds and returns its P.
inline void acquirep(Machine* mp, Processor* pp) {
  pp->m.store(mp, std::memory_order_relaxed);
  GORT_TLS_STORE(gortCurrentP, static_cast<P*>(pp));
}
inline Processor* releasep() {
  Processor* pp = currentProcessor();
  GORT_TLS_STORE(gortCurrentP, nullptr);
  return pp;
}

// Under sched.lock. pidleget returns null if none is idle or the world is stopping.
void pidleput(Processor* pp);
Processor* pidleget();
// Binds an idle P, if there is one.
bool tryAcquireIdleP(Machine* mp);

// Gives up a P that no thread is bound to. Another thread takes it if there is anything to do.
void handoffp(Processor* pp);

// Sleeps until it is given a P, and binds it; or returns without one because it must leave or look again.
void stopm(Machine* mp);
// Under sched.lock. Ends the stopm of `mp`, if it is in one.
void interruptIdleM(Machine* mp);

void announceWorkSlow();
// Called after adding to the current P's own queue. It needs no fence: if the news is missed, this P still runs it.
inline void announceWork() {
  if (GORT_UNLIKELY(sched.seekers.unattended())) announceWorkSlow();
}

// The earliest timer of any P.
Nanos nextTimerWhen();
// Whether timers or descriptors wait and no thread is blocked on their behalf.
bool needsPoller();
// Whether any P has a goroutine queued.
bool anyLocalWork();
// Whether there is work that no running P has in its own queue.
bool hasOrphanedWork();

// Whether the thread should leave the scheduler.
bool shouldLeave(const Machine* mp);

}  // namespace gort
