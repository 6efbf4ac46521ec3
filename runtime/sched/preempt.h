// Making a running goroutine yield, by request or by signal (x86-64).
#pragma once

#include <ucontext.h>

#include <csignal>

#include "sched/machine.h"

namespace gort {

inline constexpr int kPreemptSignal = SIGURG;
inline constexpr size_t kRedZone = 128;

// What a goroutine with the flag kGPreempted keeps in its wait space.
struct PreemptedState {
  void* vectorRegisters;
  uintptr_t frame;  // Of gortAsyncPreempt.
};

void initPreemption();
size_t registerBufferSize();
// To be freed with free.
void* newRegisterBuffer();

void signalMachine(Machine* mp);

// In the signal handler: diverts the interrupted goroutine to the scheduler, if that is wanted and safe.
void preemptFromSignal(Machine* mp, ucontext_t* context);

}  // namespace gort
