// Noticing that nothing can ever run again.
#pragma once

namespace gort {

// Under sched.lock, when a P or a thread has gone idle. If nothing is left, it releases the threads in gort_schedule;
// if only sleepers are left, it ends a process that asked for that.
void checkdead();
// The same, by the thread that is about to block in netpoll.
void checkdeadAsPoller();

}  // namespace gort
