// Threads that the host lends to the scheduler; <gort/runtime.h> has their contracts.
#pragma once

#include "base/nanos.h"
#include "sched/newproc.h"

namespace gort {

void hostRun(void (*fn)(void*), void* arg, Creator creator);
void hostSchedule(Nanos until);
G* hostFindrunnable(Nanos until);
void hostExecute(G* gp);

// Called as the goroutine of a hostRun ends.
void releaseHost(Machine* host);

// Under sched.lock.
void releaseHostsWhenEmpty();
bool anyHostLeaving();

}  // namespace gort
