// Coroutines, as iter.Pull uses them: goroutines that hand the thread to one another by name.
#pragma once

#include "sched/machine.h"
#include "sched/newproc.h"

namespace gort {

void newcoro(gort_coro* coro, void (*fn)(void*), void* arg, Creator creator);
// The coroutine `gp` is ending. Returns the goroutine that goes on in its place, Runnable and in no queue.
G* leaveCoroutine(Machine* mp, G* gp);

}  // namespace gort
