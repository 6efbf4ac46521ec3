/// Looking at goroutines, for tracebacks, profiles and debuggers.
#ifndef GORT_INSPECT_H
#define GORT_INSPECT_H

#include <gort/goroutine.h>
#include <gort/traceback.h>

GORT_BEGIN_DECLS

enum { GORT_STATE_RUNNABLE = 1, GORT_STATE_RUNNING = 2, GORT_STATE_SYSCALL = 3, GORT_STATE_WAITING = 4 };

typedef struct gort_goroutine_info {
  gort_goroutine* goroutine;
  uint64_t id;
  uint64_t parent_id;      ///< 0 if no goroutine created it.
  uintptr_t entry;         ///< The function that it was started with.
  uintptr_t creator_pc;    ///< The return address of the call that started it.
  void* inherited;         ///< See gort_inherited.
  const char* state_text;  ///< As Go prints it: "running", "chan receive".
  /// Where it stopped. `pc` is 0 if it has not started, or is running; `top` is set for the caller too.
  gort_stack_view stack;
  int32_t state;  ///< GORT_STATE_*.
  bool locked;    ///< Wired to a thread.
  bool system;    ///< Started with GORT_SPAWN_SYSTEM.
} gort_goroutine_info;

/// Describes the goroutine that this thread runs, also when the thread is in a signal handler or has borrowed its own
/// stack. Returns false if there is none. Context: anywhere.
GORT_API bool gort_describe_self(gort_goroutine_info* info);

/// The top of the stack that holds `sp`, if that is this thread's own or its goroutine's; else 0. Context: anywhere.
GORT_API uintptr_t gort_stack_top(uintptr_t sp);

/// Calls `visit` for each live goroutine, the caller included, until it returns false.
///
/// Context: between gort_stop_the_world and gort_start_the_world, or in a crash reporter.
GORT_API void gort_visit_goroutines(bool (*visit)(void* context, const gort_goroutine_info* info), void* context);

/// Returns with no other goroutine running. Context: a goroutine; may park. Until gort_start_the_world it is not
/// preempted and must not park.
GORT_API void gort_stop_the_world(void);
GORT_API void gort_start_the_world(void);

/// Whether the caller is a goroutine that may park now: not pinned, in a callback or in a blocking call.
GORT_API bool gort_can_park(void);

GORT_END_DECLS

#endif
