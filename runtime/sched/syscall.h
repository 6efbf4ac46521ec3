// Calls that may block their thread.
//
// The caller leaves its P marked, and takes it back afterwards unless sysmon or a stop of the world has taken it. A
// goroutine whose last call of the same kind blocked does not wait for sysmon, but gives its P up at once.
#pragma once

#include "sched/machine.h"

namespace gort {

// What a goroutine with status Syscall keeps in its wait space.
struct BlockedState {
  // As gort_entersyscall pushes them. `pc` is 0 if the call runs on g0, and the goroutine's context has them.
  struct Registers {
    uintptr_t calleeSaved[5];
    uintptr_t fp;
    uintptr_t pc;
  } registers;
  uintptr_t sp;
  uintptr_t call[7];
  intptr_t result;
};

// May return on another thread.
void exitsyscall();
intptr_t blockingSyscall(const uintptr_t call[7]);

// Says that the running goroutine's next system call of this number will block.
void expectToBlock(uintptr_t number);

// Takes `pp` from the blocking call that it was left for; false if there is none. The caller then holds it.
bool retakeFromCall(Processor* pp);

// On g0, for a goroutine that has left with Departure::Syscall: frees its home and makes the call.
void syscallOnG0(Machine* mp, G* gp);
// On g0, after a blocking call. Returns `gp` if the thread has a P to run it with, and otherwise queues it.
G* reacquireOnG0(Machine* mp, G* gp);

}  // namespace gort
