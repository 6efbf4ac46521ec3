// Deterministic simulation: one P, virtual time, and a seed that picks who runs at each synchronising operation.
#pragma once

#include "sched/processor.h"

namespace gort {

// Looks at GORTSIM and the start options.
void startSimulationIfAsked();
void stopSimulation();

// On g0, in place of the run queue's order. Lets time jump if only timers are left. Null if there is nothing to run.
G* pickSimulated(Processor* pp);
// May yield.
void simulateSyncPoint();
// Reports a goroutine that runs on and on without letting another run. On sysmon.
void checkSimulationProgress(Processor* pp, Nanos now);

}  // namespace gort
