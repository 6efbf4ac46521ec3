// Repeating a system call on every thread, for those that change only the caller, such as setuid.
#pragma once

#include "sched/machine.h"

namespace gort {

// On a goroutine; may park.
intptr_t allThreadsSyscall(const uintptr_t call[7]);

// In the handler of kPreemptSignal.
void repeatSyscallIfAsked(Machine* mp);

}  // namespace gort
