#pragma once

#ifdef GORT_SANITIZE_THREAD
extern "C" void __tsan_ignore_thread_begin();
extern "C" void __tsan_ignore_thread_end();
#endif

namespace gort {

// While one lives, ThreadSanitizer overlooks this thread's reads and writes. Say at each why any outcome will do.
struct [[maybe_unused]] IntendedRace {
#ifdef GORT_SANITIZE_THREAD
  IntendedRace() { __tsan_ignore_thread_begin(); }
  ~IntendedRace() { __tsan_ignore_thread_end(); }
#endif
};

}  // namespace gort
