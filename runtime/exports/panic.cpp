#include "panic/panic.h"

void gort_defer_run(gort_defer_frame* frame) { gort::runDeferred(*frame); }

void gort_panic_raise(gort_panic* panic) { gort::raisePanic(*panic); }

gort_panic* gort_panic_recover(const void* frame) { return gort::recoverPanic(frame); }

bool gort_panic_in_progress() { return gort::anyPanicInProgress(); }

void gort_goexit() { gort::unwindAndExit(); }
