// Deterministic simulation: one P, virtual time, and a seed that picks who runs at each synchronising operation.
//
// The real queues, timers and poller are used. A run depends only on the seed as long as every choice draws on random
// numbers that come from it, and nothing is decided by which thread holds the P or by the real clock.
#pragma once

#include "sched/processor.h"

namespace gort {

// Looks at GORTSIM and the start options.
void startSimulationIfAsked();
void stopSimulation();

// On g0, in place of runqget.
G* pickSimulated(Processor* pp);
// Called at each synchronising operation. True if the goroutine should yield.
bool simulationSwitchesHere();
// In place of a blocking netpoll: lets time jump to `until`, unless real input comes first.
void simulatePoll(Nanos until, GList& ready);
// On sysmon. Reports a run that goes on and on with no goroutine blocking, ending or making a system call.
void checkSimulationProgress(const Processor* pp, Nanos now);

}  // namespace gort
