// Attributes and hints that both clang and g++ accept.
#pragma once

#include <cstddef>
#include <cstdint>

#define GORT_LIKELY(x) __builtin_expect(!!(x), 1)
#define GORT_UNLIKELY(x) __builtin_expect(!!(x), 0)
#define GORT_ALWAYS_INLINE inline __attribute__((always_inline))
#define GORT_NOINLINE __attribute__((noinline))
#define GORT_COLD __attribute__((cold, noinline))
#define GORT_HIDDEN __attribute__((visibility("hidden")))
#define GORT_THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

#if defined(__clang__)
#define GORT_LOCK_ANNOTATION(x) __attribute__((x))
#else
#define GORT_LOCK_ANNOTATION(x)
#endif
#define GORT_GUARDED_BY(lock) GORT_LOCK_ANNOTATION(guarded_by(lock))
#define GORT_REQUIRES(lock) GORT_LOCK_ANNOTATION(requires_capability(lock))

namespace gort {

inline constexpr size_t kCacheLine = 64;

// `alignment` is a power of two.
constexpr uintptr_t alignUp(uintptr_t value, uintptr_t alignment) { return (value + alignment - 1) & -alignment; }
constexpr uintptr_t alignDown(uintptr_t value, uintptr_t alignment) { return value & -alignment; }

GORT_ALWAYS_INLINE void cpuRelax() { __builtin_ia32_pause(); }

}  // namespace gort
