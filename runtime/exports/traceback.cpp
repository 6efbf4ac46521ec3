#include <gort/traceback.h>

#include "trace/code_table.h"
#include "trace/stack_walk.h"

gort_status gort_code_register(const gort_function* first, const gort_function* end) {
  return gort::registerCode(first, end) ? GORT_OK : GORT_NO_MEMORY;
}

gort_status gort_code_allow_preemption(const void* start, const void* end) {
  return gort::allowPreemption(start, end) ? GORT_OK : GORT_NO_MEMORY;
}

bool gort_frame_describe(uintptr_t location, gort_frame* frame) { return gort::describeLocation(location, *frame); }

// These two find their caller through their own frame, so they are never inlined.
__attribute__((noinline)) void gort_stack_walk(const gort_stack_view* stack, gort_frame_visitor visit, void* context) {
  gort::walkStack(stack != nullptr ? *stack : gort::callerView(__builtin_frame_address(0)), visit, context);
}

__attribute__((noinline)) size_t gort_callers(const gort_stack_view* stack, size_t skip, uintptr_t* locations,
                                              size_t capacity) {
  const gort_stack_view view = stack != nullptr ? *stack : gort::callerView(__builtin_frame_address(0));
  return gort::collectCallers(view, skip, locations, capacity);
}
