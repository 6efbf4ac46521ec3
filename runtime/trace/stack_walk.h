// Follows frame pointers, and expands each machine frame into its logical ones.
#pragma once

#include <gort/traceback.h>

namespace gort {

// The stack of whoever called the function whose frame pointer is `frame`.
gort_stack_view callerView(const void* frame);

void walkStack(const gort_stack_view& stack, gort_frame_visitor visit, void* context);

size_t collectCallers(const gort_stack_view& stack, size_t skip, uintptr_t* locations, size_t capacity);

bool describeLocation(uintptr_t location, gort_frame& frame);

}  // namespace gort
