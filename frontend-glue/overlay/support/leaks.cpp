// The report of GODEBUG=leaks=1.
#include <gort/gort.h>

#include "traceback.h"

// Returns the number of goroutines that can never wake.
extern "C" size_t gort_go_report_leaks() {
  gort_gc_find_leaks();
  char buffer[512];
  struct Report {
    gort::go::Text out;
    size_t count = 0;
  } report{{buffer, sizeof buffer, gort_crash_print}};
  const auto visit = [](void* context, const gort_goroutine_info* goroutine) {
    auto& [out, count] = *static_cast<Report*>(context);
    if (!gort_goroutine_leaked(goroutine->goroutine)) return true;
    out << (count++ == 0 ? "leaked goroutines, which can never wake:\n\n" : "\n");
    gort::go::Traceback(out, false).printGoroutine(*goroutine, &goroutine->stack);
    return true;
  };
  gort_stop_the_world();
  gort_visit_goroutines(visit, &report);
  gort_start_the_world();
  if (report.count != 0)
    report.out << "\nfound " << report.count << " leaked goroutine" << (report.count == 1 ? "\n" : "s\n");
  report.out.flush();
  return report.count;
}
