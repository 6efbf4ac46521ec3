// What the scheduler and its signal handlers ask about instructions. Nothing here locks or allocates.
#pragma once

#include <stdint.h>

#include "base/function_ref.h"

namespace gort {

// Whether a registered code table covers `pc`.
bool isRegisteredCode(uintptr_t pc);

// Whether `pc` is in a registered function that allows preemption, and not inside a piece of inline assembly;
// or in a range given to gort_code_allow_preemption, whose code may use the red zone.
bool isPreemptible(uintptr_t pc);

// Where to resume, with every register unchanged, if the instruction at `pc` faults in place of a nil check; else 0.
uintptr_t faultHandler(uintptr_t pc);

// The code that each table covers, and the addresses in it with GORT_STATE_SWITCH_POINT.
void forEachCodeRange(FunctionRef<void(uintptr_t start, uintptr_t end)> visit);
void forEachSwitchPoint(FunctionRef<void(uintptr_t)> visit);

}  // namespace gort
