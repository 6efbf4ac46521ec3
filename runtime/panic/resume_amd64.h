#pragma once

#include <gort/panic.h>

namespace gort {

inline void* resumeStackPointer(const gort_defer_frame& frame) {
  return static_cast<char*>(frame.resume_fp) - frame.resume_depth;
}

// Abandons the stack below `frame`, and continues in its function.
[[noreturn]] inline void resumeFrame(gort_defer_frame& frame) {
  asm volatile("movq %%rsi, %%rbp\n\tmovq %%rdx, %%rsp\n\tjmpq *%%rcx"
               :
               : "a"(&frame), "S"(frame.resume_fp), "d"(resumeStackPointer(frame)), "c"(frame.resume_pc)
               : "memory");
  __builtin_unreachable();
}

}  // namespace gort
