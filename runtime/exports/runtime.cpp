#include <gort/runtime.h>

#include "exports/options.h"
#include "sched/host.h"
#include "sched/lifecycle.h"
#include "sched/procs.h"
#include "sched/schedtrace.h"
#include "sched/state.h"
#include "sched/sysmon.h"
#include "sched/world.h"

using namespace gort;

uint32_t gort_abi_version(void) { return GORT_ABI_VERSION; }

gort_status gort_start(const gort_options* options) { return startRuntime(readOptions(__func__, options)); }

void gort_run(void (*fn)(void*), void* arg) {
  if (fn == nullptr) misuse(__func__, "the function must not be null");
  hostRun(fn, arg, GORT_CREATOR());
}

void gort_shutdown(void) { shutdownRuntime(); }

void gort_schedule(gort_nanos until) { hostSchedule(until); }

gort_goroutine* gort_findrunnable(gort_nanos until) { return hostFindrunnable(until); }

void gort_execute(gort_goroutine* goroutine) { hostExecute(static_cast<G*>(goroutine)); }

gort_nanos gort_sysmon(void) {
  requireStarted(__func__);
  return sysmonRound();
}

int32_t gort_gomaxprocs(int32_t count) {
  int32_t previous = procCount();
  if (count > 0) {
    requireGoroutine(__func__);
    setProcCount(count);
  }
  return previous;
}

void gort_default_gomaxprocs(void) {
  requireGoroutine(__func__);
  useDefaultProcCount();
}

int32_t gort_cpu_count(void) {
  requireStarted(__func__);
  return sched.cpus;
}

int32_t gort_set_max_threads(int32_t count) { return setMaxThreads(count); }

size_t gort_set_max_stack(size_t size) {
  // The guard must go below the frames that are in use, with room for the call that installs it.
  constexpr size_t kHeadroom = size_t{16} << 10;
  Home* home = requireGoroutine(__func__)->home;
  size_t previous = setStackLimit(std::max(size, kHeadroom));
  if (home->end() - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + kHeadroom <= size) applyStackLimit(home);
  return previous != SIZE_MAX ? previous : sched.options.stack_size;
}

bool gort_simulating(void) { return (options().flags & GORT_SIMULATE) != 0; }

uint64_t gort_rand(void) { return cheaprand(); }

void gort_read_sched_stats(gort_sched_stats* stats) {
  requireStarted(__func__);
  gort_sched_stats ours = readSchedStats();
  ours.size = stats->size;
  memcpy(stats, &ours, commonSize(__func__, stats));
}
