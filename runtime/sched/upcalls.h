// What the scheduler asks of the layers above it. Each group names the folder that implements it.
#pragma once

#include "base/nanos.h"
#include "sched/p.h"

namespace gort {

// The init and shutdown functions run with no goroutine running; after a shutdown the runtime may start again.
// A P's init runs whenever it comes into use, and its retire when GOMAXPROCS shrinks, with the world stopped.
// `heir` is null at shutdown, which retires every P before the shutdown functions run.

// timer
void timersInitP(P* pp);
void timersRetireP(P* pp, P* heir);
// Runs the timers of `pp` that are due at `now`, and updates pp->timerWhen. Called on g0 with a P, which is not
// always `pp`, when pp->timerWhen <= now.
void checkTimers(P* pp, Nanos now);
// Whether any timer will fire; pp->timerWhen may belong to a stopped one. Exact while every P is idle.
bool timersPending();
// For a goroutine with a bubble. bubbleJoin precedes its first run. bubbleCommit stands in for a park's `commit`.
// bubbleReady precedes its leaving Waiting in any other way, and bubbleExit follows its last run.
void bubbleJoin(G* gp);
bool bubbleCommit(G* gp, bool (*commit)(G*, void*), void* arg);
void bubbleReady(G* gp);
void bubbleExit(G* gp);

// netpoll
bool netpollInit();
void netpollShutdown();
// Whether any goroutine waits for a descriptor.
bool netpollAnyWaiters();
// Appends goroutines whose descriptors are ready, still Waiting. Blocks until there is one, netpollBreak is called,
// or the clock reaches `until`: 0 does not block, kNever has no limit. One thread at a time blocks. Needs no P.
void netpoll(Nanos until, GList& ready);
// Ends the current or next blocking netpoll. Any thread.
void netpollBreak();

// chan and sync
void waitersRetireP(P* pp);
void waitersShutdown();
void semaphoresShutdown();

// mem and gc
void heapInit();
void heapShutdown();
void heapInitP(P* pp);
void heapRetireP(P* pp);
// Does a slice of collector work on g0, between goroutines; true if there was any. Called with idle false while
// pp->attention has kAttendGc, and with idle true whenever the P has nothing else to do.
bool gcRunWorker(P* pp, bool idle);
// Called between beginSuspensions and endSuspensions before `gp` runs or returns from a blocking call: on g0, with
// a P, and before gp's claim is taken.
void gcBeforeRun(G* gp);
// Called by sysmon, without a P. Returns when it next wants a call.
Nanos gcSysmon(Nanos now);

}  // namespace gort
