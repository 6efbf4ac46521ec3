/// Code tables, and the walk from a stack to functions, files and lines.
///
/// A *location* names one logical frame: an address inside an instruction in its low 48 bits and, above them, how many
/// of the frames inlined at that instruction to skip. So any plain address is the location of its innermost frame.
#ifndef GORT_TRACEBACK_H
#define GORT_TRACEBACK_H

#include <gort/base.h>

GORT_BEGIN_DECLS

enum { GORT_LOCATION_DEPTH_SHIFT = 48 };

/// One function of a code table; docs/code-tables.md gives the format of its details. Offsets count from the address
/// of the field that holds them.
typedef struct gort_function {
  int32_t entry;
  uint32_t size;
  int32_t details;
} gort_function;

/// Makes the functions from `first` up to `end`, which are sorted by address, known to tracebacks and to the signal
/// handlers: they can be preempted, and their implicit nil checks work. Takes constant time. The backend of gort puts
/// its table in the section `gort_functions`.
///
/// Context:   any thread, before or after the runtime starts.
/// Ownership: the table and its code must stay mapped until the process ends.
/// Returns:   GORT_OK, also for a table that is known already, or GORT_NO_MEMORY after 64 tables.
/// Since:     ABI 1.
GORT_API gort_status gort_code_register(const gort_function* first, const gort_function* end);

/// Lets a signal preempt the code from `start` up to `end`, which needs no table. At any instruction there, the
/// goroutine may stop and go on in another thread: it must hold no thread's lock and no address of a thread-local
/// variable. The functions that it calls are not included.
///
/// Context, ownership and results are as for gort_code_register.
/// Since:     ABI 1.
GORT_API gort_status gort_code_allow_preemption(const void* start, const void* end);

enum {
  GORT_FRAME_WRAPPER = 1,  ///< Generated code that tracebacks hide.
  GORT_FRAME_INLINED = 2,  ///< Shares its machine frame with its caller.
};

/// One logical frame. The strings end in a zero byte and live as long as the code.
typedef struct gort_frame {
  const char* function;
  const char* file;
  uintptr_t entry;  ///< Of the machine function, which for an inlined frame is a caller's.
  int32_t line;
  int32_t start_line;  ///< Where `function` is declared.
  uint32_t flags;
} gort_frame;

/// Describes `location`. For a return address, pass that address less one.
///
/// Context:   anywhere, signal handlers included.
/// Returns:   false if no registered table covers it.
/// Since:     ABI 1.
GORT_API bool gort_frame_describe(uintptr_t location, gort_frame* frame);

/// A stack that is not changing, and the registers with which it stopped.
typedef struct gort_stack_view {
  uintptr_t pc;
  uintptr_t fp;
  uintptr_t sp;  ///< Frames lie between `sp` and `top`, and nothing else is read.
  uintptr_t top;
  intptr_t displacement;  ///< Added to a stack address to read it; not zero if the stack was copied elsewhere.
  bool interrupted;       ///< `pc` is the instruction that a signal stopped at, and not a return address.
} gort_stack_view;

/// Receives one logical frame, and returns whether the walk goes on. `location` is one past a location, like a return
/// address. `fp` is the frame pointer of the machine frame. Code that no table covers has a null `frame->function`.
typedef bool (*gort_frame_visitor)(void* context, uintptr_t location, uintptr_t fp, const gort_frame* frame);

/// Visits every frame of `stack`, innermost first, wrappers included. A null `stack` is the caller's own, from the
/// caller outwards. The walk follows frame pointers, so it ends early at code that keeps none.
///
/// Context:   anywhere; in a signal handler, only with a `stack`. Does not allocate or lock.
/// Since:     ABI 1.
GORT_API void gort_stack_walk(const gort_stack_view* stack, gort_frame_visitor visit, void* context);

/// Stores up to `capacity` frames of `stack`, after the first `skip`, in the form that a visitor receives. Wrappers and
/// code that no table covers are left out, and do not count as skipped.
///
/// Context:   as gort_stack_walk.
/// Returns:   the number stored.
/// Since:     ABI 1.
GORT_API size_t gort_callers(const gort_stack_view* stack, size_t skip, uintptr_t* locations, size_t capacity);

GORT_END_DECLS

#endif
