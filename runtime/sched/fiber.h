// Telling AddressSanitizer and ThreadSanitizer about stacks and switches. In other builds all of this is empty.
#pragma once

#include "base/compiler.h"

#if defined(GORT_SANITIZE_ADDRESS)
#include <sanitizer/asan_interface.h>
#elif defined(GORT_SANITIZE_THREAD)
#include <sanitizer/tsan_interface.h>
#endif

namespace gort {

// Each switch calls `enter` on its target just before the jump, in the function that jumps, and `entered` just after.
class Fiber {
 public:
#if defined(GORT_SANITIZE_ADDRESS)
  void adoptThread() {}
  void restart(uintptr_t low, uintptr_t high) {
    bottom_ = reinterpret_cast<const void*>(low);
    size_ = high - low;
  }
  void release() {}
  GORT_ALWAYS_INLINE void enter() { __sanitizer_start_switch_fiber(nullptr, bottom_, size_); }
  // This is also how the bounds of a thread's own stack become known.
  GORT_ALWAYS_INLINE static void entered(Fiber& from) {
    __sanitizer_finish_switch_fiber(nullptr, &from.bottom_, &from.size_);
  }
  // Frames that are copied away or never return.
  static void forgetFrames(void* low, uintptr_t high) {
    __asan_unpoison_memory_region(low, high - reinterpret_cast<uintptr_t>(low));
  }

 private:
  const void* bottom_ = nullptr;
  size_t size_ = 0;
#elif defined(GORT_SANITIZE_THREAD)
  void adoptThread() { handle_ = __tsan_get_current_fiber(); }
  void restart(uintptr_t, uintptr_t) {
    release();
    handle_ = __tsan_create_fiber(0);
  }
  void release() {
    if (handle_ != nullptr) __tsan_destroy_fiber(handle_);
    handle_ = nullptr;
  }
  GORT_ALWAYS_INLINE void enter() { __tsan_switch_to_fiber(handle_, 0); }
  static void entered(Fiber&) {}
  static void forgetFrames(void*, uintptr_t) {}

 private:
  void* handle_ = nullptr;
#else
  void adoptThread() {}
  void restart(uintptr_t, uintptr_t) {}
  void release() {}
  void enter() {}
  static void entered(Fiber&) {}
  static void forgetFrames(void*, uintptr_t) {}
#endif
};

}  // namespace gort
