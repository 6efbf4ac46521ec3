// Tracebacks in the form that Go prints them, less the values of arguments.
#pragma once

#include <gort/inspect.h>

#include "text.h"

namespace gort::go {

class Traceback {
 public:
  // With `showsRuntime`, the runtime's own frames and goroutines appear too.
  Traceback(Text& out, bool showsRuntime) : out_(out), showsRuntime_(showsRuntime) {}

  // A null `stack` is the caller's own.
  void printGoroutine(const gort_goroutine_info& goroutine, const gort_stack_view* stack);

  // Needs the world stopped, or a crash.
  void printAllExcept(const gort_goroutine* excluded);

 private:
  void printStack(const gort_stack_view* stack);
  void printFrame(const gort_frame& frame, uintptr_t location);
  void printPosition(const gort_frame& frame, uintptr_t location);
  void printCreator(const gort_goroutine_info& goroutine);
  bool shows(const gort_frame& frame, bool isFirst) const;

  Text& out_;
  bool showsRuntime_;
};

}  // namespace gort::go
