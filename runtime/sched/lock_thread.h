// Goroutines that are wired to a thread.
#pragma once

#include "sched/machine.h"

namespace gort {

// On a goroutine. They nest.
void lockOSThread();
void unlockOSThread();

// Wires `gp`, which is not running, to `mp`, in place of the goroutine that was.
void passThreadLock(Machine* mp, G* gp);

// On g0 of a wired thread. Gives up its P until its goroutine is runnable, and returns that; null at shutdown.
G* stoplockedm(Machine* mp);
// Passes this thread's P to the thread that `gp` is wired to.
void startlockedm(G* gp);

// The wired goroutine has ended. It may have left the thread in any state, so no other runs there.
void abandonLockedThread(Machine* mp);

}  // namespace gort
