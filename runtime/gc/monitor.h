// What the collector does by the clock: it returns memory that has lain unused, and collects a heap that has gone
// quiet.
#pragma once

namespace gort::gc {

void resetMonitor();

}  // namespace gort::gc
