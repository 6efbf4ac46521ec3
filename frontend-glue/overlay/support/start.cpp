// Starts libgort as Go programs need it, and runs the main goroutine.
#include <gort/gort.h>

#include "crash.h"

extern "C" const gort_function __start_gort_functions[], __stop_gort_functions[];
extern "C" __attribute__((weak)) const char __start_gort_kernels[], __stop_gort_kernels[];

extern "C" [[noreturn]] void gort_go_start(void (*main)(void*), void* argv, const gort_root* firstRoot,
                                           const gort_root* endOfRoots) {
  gort_code_register(__start_gort_functions, __stop_gort_functions);
  gort_code_allow_preemption(__start_gort_kernels, __stop_gort_kernels);
  gort::go::installCrashReporter();
  const gort_options options = {
      .size = sizeof options,
      .flags = GORT_SHARED_HOMES | GORT_PREEMPT | GORT_DETECT_DEADLOCK | GORT_OWN_SIGNALS,
      .stack_size = 1'000'000'000,
      .heap = GORT_HEAP_CONCURRENT,
  };
  if (gort_start(&options) != GORT_OK) gort::go::fatal("runtime: cannot start: out of memory, mappings or threads");
  gort_heap_promise_inner_pointers();
  gort_add_root_table(firstRoot, endOfRoots - firstRoot);

  gort_run(main, argv);  // A main goroutine that returns ends the process, so it has called Goexit.
  gort_schedule(INT64_MAX);
  gort::go::fatal("no goroutines (main called runtime.Goexit) - deadlock!");
}
