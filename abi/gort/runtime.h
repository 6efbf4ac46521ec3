/// Starting, running, inspecting and stopping the runtime. A process has one at a time.
///
/// After `fork`, the child must not call the runtime; it may only `exec` or `_exit`.
#ifndef GORT_RUNTIME_H
#define GORT_RUNTIME_H

#include <gort/goroutine.h>

GORT_BEGIN_DECLS

#define GORT_ABI_VERSION 1

/// The GORT_ABI_VERSION of the library. Later versions only add to the interface.
GORT_API uint32_t gort_abi_version(void);

enum {
  /// Large populations of goroutines may take turns on one stack. The client promises that nothing but a goroutine
  /// itself uses an address in its stack while it is parked, and that its code keeps frame pointers.
  GORT_SHARED_HOMES = 1,
  /// Registered code is preempted with SIGURG.
  GORT_PREEMPT = 2,
  /// All goroutines asleep, with no timer, descriptor or blocking call to wake one, is a fatal error. The client
  /// promises that no other thread will call the runtime.
  GORT_DETECT_DEADLOCK = 4,
  /// The runtime treats signals as Go's does (<gort/signals.h>). Otherwise it handles only stack overflow and SIGURG.
  GORT_OWN_SIGNALS = 8,
  /// The runtime starts no thread, not even sysmon. The host calls gort_schedule or gort_findrunnable, and gort_sysmon.
  GORT_HOST_THREADS = 16,
  /// Runs a deterministic simulation from `seed`, as the environment variable GORTSIM does.
  GORT_SIMULATE = 32,
};

/// Zero is the default for every field but `size`.
typedef struct gort_options {
  size_t size;        ///< sizeof(gort_options).
  uint32_t flags;     ///< The constants above.
  int32_t procs;      ///< Default: $GOMAXPROCS, else the usable CPUs, bounded by the cgroup's limit.
  size_t stack_size;  ///< Of each goroutine; 256 KB by default, 1 GB at most. Only touched pages cost memory.
  uint64_t seed;      ///< For GORT_SIMULATE.
  int32_t heap;       ///< A GORT_HEAP_* mode of <gort/heap.h>.
} gort_options;

/// Starts the runtime. `options` may be null. Goroutines may be started from then on.
///
/// Returns: GORT_OK; GORT_INVALID for an option out of range; GORT_NO_MEMORY if the system refuses a resource.
GORT_API gort_status gort_start(const gort_options* options);

/// Runs `fn(arg)` as a goroutine and lends the calling thread to the scheduler until it ends. The goroutine begins on
/// this thread, so it may wire itself to it. Other goroutines go on afterwards.
///
/// Context: a thread that is not the runtime's.
GORT_API void gort_run(void (*fn)(void*), void* arg);

/// Stops the runtime and frees its threads, descriptors and memory; gort_start may follow. Goroutines that remain are
/// dropped where they next park or yield, without unwinding. It waits for that, and for blocking calls to return.
///
/// Context: a thread that is not the runtime's, while no other such thread is calling the runtime.
GORT_API void gort_shutdown(void);

/// Lends the calling thread to the scheduler until the clock reaches `until` (INT64_MAX: no limit) or no goroutine is
/// left. A goroutine that is running then is not interrupted.
///
/// Context: a thread that is not the runtime's.
GORT_API void gort_schedule(gort_nanos until);

/// Runs due timers, polls descriptors, and returns a runnable goroutine, waiting for one until the clock reaches
/// `until` (0: not at all). Null if there is none. The caller must pass the result to gort_execute.
///
/// Context: a thread that is not the runtime's.
GORT_API gort_goroutine* gort_findrunnable(gort_nanos until);

/// Runs what gort_findrunnable returned on this thread, until it parks, yields or ends.
GORT_API void gort_execute(gort_goroutine* goroutine);

/// One round of the monitor: takes processors from blocking calls, asks long-running goroutines to yield, and polls a
/// neglected network. Returns the time by which it should be called again. Context: any thread.
GORT_API gort_nanos gort_sysmon(void);

/// Returns the number of processors, and sets it if `count` is positive. Setting needs a goroutine, and may park.
GORT_API int32_t gort_gomaxprocs(int32_t count);
/// Sets the number of processors from the CPUs and cgroup limit, and keeps it up to date. May park.
GORT_API void gort_default_gomaxprocs(void);
/// The CPUs that the process could use at start.
GORT_API int32_t gort_cpu_count(void);
/// Sets the number of threads beyond which the program dies, at first 10,000. Returns the previous limit.
GORT_API int32_t gort_set_max_threads(int32_t count);

/// Lowers or raises the size at which the stacks of goroutines overflow, up to the `stack_size` start option. It
/// applies to the caller and to stacks mapped later. Returns the previous limit. Context: a goroutine.
GORT_API size_t gort_set_max_stack(size_t size);

/// Whether the runtime was started as a simulation. Context: any thread.
GORT_API bool gort_simulating(void);

/// A fast random number, not for secrets. A simulation's seed decides it. Context: any thread.
GORT_API uint64_t gort_rand(void);

typedef struct gort_sched_stats {
  size_t size;         ///< Set by the caller to sizeof(gort_sched_stats).
  int64_t goroutines;  ///< Live, without GORT_SPAWN_SYSTEM ones.
  int64_t runnable;    ///< In run queues.
  int64_t procs;
  int64_t idle_procs;
  int64_t threads;
  int64_t homes;     ///< Stacks mapped.
  uint64_t created;  ///< This and the following count events since gort_start.
  uint64_t steals;
  uint64_t spills;    ///< Overflows of a run queue.
  uint64_t handoffs;  ///< Processors taken from blocking calls.
  uint64_t preemptions;
  uint64_t evictions;  ///< Stacks copied out of a shared home.
  uint64_t wakeups;    ///< Threads woken.
} gort_sched_stats;

/// Fills `stats`, without stopping anything, so the fields may disagree slightly. Context: any thread.
GORT_API void gort_read_sched_stats(gort_sched_stats* stats);

GORT_END_DECLS

#endif
