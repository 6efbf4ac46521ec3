#include <gort/exit.h>
#include <unistd.h>

#include "base/fatal.h"
#include "sched/timeline.h"

void gort_exit(int32_t status) {
  gort::beginDying();
  gort::closeTimeline();
  _exit(status);
}

void gort_crash(const char* text, size_t size) {
  gort::beginDying();
  gort_crash_print(text, size);
  gort::reportAndExit();
}

void gort_crash_print(const char* text, size_t size) { gort::print(std::string_view(text, size)); }

int32_t gort_set_crash_output(int32_t fd) { return gort::Printer::mirrorTo(fd); }
