/// Driving, tuning and observing the collector.
///
/// At start it reads GOGC, GOMEMLIMIT, and `gctrace` and `gccheck` in GODEBUG. Unless a declaration says otherwise:
///
/// Context:   a goroutine. May park, is a GC safepoint, and may return on another thread.
/// Since:     ABI 1.
#ifndef GORT_COLLECTOR_H
#define GORT_COLLECTOR_H

#include "goroutine.h"

GORT_BEGIN_DECLS

/// Runs a whole collection that begins after the call does. Finalizers that it finds are due, but may not have run.
GORT_API void gort_gc(void);

/// Runs gort_gc, then returns all free memory to the system.
GORT_API void gort_gc_free_os_memory(void);

/// Runs a collection with the world stopped, and finds the goroutines that can never wake: those that wait only on
/// collected channels, semaphores or notify lists that no goroutine which may yet run can reach. A wait in gort_park
/// must not give one of the runtime's own reasons for such waits.
GORT_API void gort_gc_find_leaks(void);

/// Whether gort_gc_find_leaks has found `goroutine`. Context: as for gort_visit_goroutines.
GORT_API bool gort_goroutine_leaked(const gort_goroutine* goroutine);

/// Lets the heap grow by `percent` of what is live between collections; without bound if it is negative.
///
/// Returns:   the previous setting, -1 for no bound.
GORT_API int32_t gort_gc_set_percent(int32_t percent);

/// Sets a soft limit on the runtime's memory, in bytes. A negative `limit` changes nothing.
///
/// Returns:   the previous limit, INT64_MAX for none.
GORT_API int64_t gort_gc_set_memory_limit(int64_t limit);

/// Has `hook` called, with the world stopped, just before each collection begins. It is meant for emptying caches. It
/// may allocate and write pointers, and must not block. It replaces the previous hook; null means none.
GORT_API void gort_gc_set_start_hook(void (*hook)(void));

enum { GORT_GC_PAUSE_HISTORY = 256, GORT_GC_SIZE_CLASSES = 68 };

/// Sizes are in bytes, and count objects as gort_alloc_size rounds them.
typedef struct gort_gc_stats {
  size_t size;  ///< Set by the caller to sizeof(gort_gc_stats).

  uint64_t allocated_bytes, allocated_objects;  ///< Since the start.
  uint64_t freed_bytes, freed_objects;          ///< Since the start.
  uint64_t live_bytes;                          ///< What the last collection marked.
  uint64_t goal_bytes;                          ///< The heap size at which the next collection should end.

  uint64_t mapped_bytes;    ///< Address space that objects can use.
  uint64_t in_use_bytes;    ///< The part of it in spans that hold objects.
  uint64_t released_bytes;  ///< The part of it that takes no physical memory.
  uint64_t metadata_bytes;  ///< The collector's own tables.

  uint64_t cycles, forced_cycles;  ///< Completed collections; those of them that gort_gc began.
  gort_nanos last_end;             ///< When the last one ended, since 1970; 0 if none has.
  gort_nanos total_pause;          ///< How long collections have stopped the world.
  gort_nanos total_work;           ///< Processor time spent marking.
  double cpu_fraction;             ///< The share of the available processor time that collections took.

  /// Collection n, counted from 0, is at index n % GORT_GC_PAUSE_HISTORY: the sum of its pauses, and its end since
  /// 1970.
  gort_nanos pauses[GORT_GC_PAUSE_HISTORY], pause_ends[GORT_GC_PAUSE_HISTORY];

  uint64_t finalizers_queued, finalizers_run, cleanups_queued, cleanups_run;

  /// Objects by size, ascending. Entry 0 has size 0 and counts those too large for any class.
  struct {
    uint64_t size, allocated, freed;
  } classes[GORT_GC_SIZE_CLASSES];
} gort_gc_stats;

/// Fills in the first `stats->size` bytes of `stats` with exact figures. Stops the world briefly.
GORT_API void gort_gc_read_stats(gort_gc_stats* stats);

GORT_END_DECLS

#endif
