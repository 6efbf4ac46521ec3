// The monitor: a thread without a P that steps in when a goroutine runs or blocks for too long.
#pragma once

#include "base/nanos.h"

namespace gort {

void initSysmon();
// The thread's body. Returns at shutdown.
void sysmon();
// One round. Returns when the next is due, on the real clock.
Nanos sysmonRound();

void wakeSysmon();
// Makes the next rounds come quickly. Cheap if they already do.
void hurrySysmon();
// Under sched.lock: a P has left the idle list, so a monitor that rests must resume.
void noteProcessorBusy();

}  // namespace gort
