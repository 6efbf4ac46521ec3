// Starting and stopping the runtime; <gort/runtime.h> has the contracts.
#pragma once

#include <gort/runtime.h>

namespace gort {

gort_status startRuntime(gort_options options);
void shutdownRuntime();

}  // namespace gort
