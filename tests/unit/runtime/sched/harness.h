// What the scheduler's tests share.
#pragma once

#include <atomic>

#include "support/goroutines.h"

inline gort_sched_stats stats() {
  gort_sched_stats result{};
  result.size = sizeof result;
  gort_read_sched_stats(&result);
  return result;
}

// Keeps the P without ever entering the runtime. False if the condition is still false after five seconds.
template <class Condition>
bool spinUntil(Condition condition) {
  for (gort_nanos giveUp = gort_nanotime() + 5000 * kMillis; !condition();) {
    if (gort_nanotime() > giveUp) return false;
  }
  return true;
}

// ThreadSanitizer holds a signal back until the next call into libc, and so cannot preempt a loop.
#ifdef GORT_SANITIZE_THREAD
#define SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS() GTEST_SKIP()
#else
#define SKIP_WITHOUT_ASYNCHRONOUS_SIGNALS() static_cast<void>(0)
#endif

// Sets a variable for as long as it lives.
class ScopedEnv {
 public:
  ScopedEnv(const char* name, const char* value) : name_(name) { setenv(name, value, 1); }
  ~ScopedEnv() { unsetenv(name_); }

 private:
  const char* name_;
};

inline void startRuntime(int procs, uint32_t flags = 0) {
  gort_options options{};
  options.size = sizeof options;
  options.procs = procs;
  options.flags = flags;
  ASSERT_EQ(gort_start(&options), GORT_OK);
}
