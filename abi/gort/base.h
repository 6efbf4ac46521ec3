/// What every other header needs: linkage, status codes and opaque handles.
#ifndef GORT_BASE_H
#define GORT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GORT_API __attribute__((visibility("default")))
#define GORT_NORETURN __attribute__((noreturn))

#ifdef __cplusplus
#define GORT_BEGIN_DECLS extern "C" {
#define GORT_END_DECLS }
#else
#define GORT_BEGIN_DECLS
#define GORT_END_DECLS
#endif

/// The outcome of a call. Each declaration says which values it can return.
typedef int32_t gort_status;
enum {
  GORT_OK = 0,
  GORT_CLOSED = 1,       ///< The channel or descriptor is closed.
  GORT_TIMEOUT = 2,      ///< A deadline passed.
  GORT_POLL_ERROR = 3,   ///< The kernel reported an error on a descriptor.
  GORT_WOULD_BLOCK = 4,  ///< A call that must not wait could not finish at once.
  GORT_NO_MEMORY = 5,    ///< The system refused memory, a mapping or a thread.
  GORT_INVALID = 6,      ///< An argument is out of range.
};

/// A reading of the monotonic clock, or a duration, in nanoseconds.
typedef int64_t gort_nanos;

/// The size of a value and where its pointers are. The runtime never reads `client`.
typedef struct gort_type {
  size_t size;
  size_t pointer_bytes;  ///< Length of the prefix that holds every pointer; 0 if there is none.
  uint8_t client[16];
  const uint8_t* mask;  ///< One bit for each word of that prefix, lowest first; set for a pointer.
} gort_type;

#endif
