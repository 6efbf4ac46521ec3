#include <gort/signals.h>

#include "sched/faults.h"
#include "sched/sched.h"
#include "sched/signal_queue.h"
#include "sched/signals.h"

using namespace gort;

void gort_set_fault_handler(FaultHandler handler) { setFaultHandler(handler); }

void gort_set_crash_reporter(CrashReporter reporter) { setCrashReporter(reporter); }

void gort_signal_enable(uint32_t number) {
  requireStarted(__func__);
  enableSignal(number);
}

void gort_signal_disable(uint32_t number) {
  requireStarted(__func__);
  disableSignal(number);
}

void gort_signal_ignore(uint32_t number) {
  requireStarted(__func__);
  ignoreSignal(number);
}

bool gort_signal_ignored(uint32_t number) { return signalIgnored(number); }

uint32_t gort_signal_recv(void) {
  requireGoroutine(__func__);
  return receiveSignal();
}

void gort_signal_wait_until_idle(void) {
  requireGoroutine(__func__);
  waitUntilSignalsIdle();
}

void gort_sigpipe(void) {
  if (!signalIgnored(SIGPIPE) && !signalWanted(SIGPIPE)) dieFromSignal(SIGPIPE);
}

void gort_die_from_signal(int32_t number) { dieFromSignal(number); }

void gort_set_profiler(int32_t hertz, void (*sample)(const gort_signal_info*)) {
  requireStarted(__func__);
  setProfiler(hertz, sample);
}
