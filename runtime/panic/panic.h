// Runs deferred calls for a panic or a Goexit, and resumes the frame that recovers. <gort/panic.h> has the protocol.
#pragma once

#include <gort/panic.h>

namespace gort {

void runDeferred(gort_defer_frame& frame);

// Returns only if nothing recovered.
void raisePanic(gort_panic& panic);

gort_panic* recoverPanic(const void* recoverFrame);

bool anyPanicInProgress();

[[noreturn]] void unwindAndExit();

}  // namespace gort
