#pragma once

#include <gort/panic.h>

namespace gort {

// Abandons the stack below `frame`, and continues in its function.
[[noreturn]] inline void resumeFrame(gort_defer_frame& frame) {
  asm volatile("movq %%rsi, %%rbp\n\tmovq %%rdx, %%rsp\n\tjmpq *%%rcx"
               :
               : "a"(&frame), "S"(frame.resume_fp), "d"(frame.resume_sp), "c"(frame.resume_pc)
               : "memory");
  __builtin_unreachable();
}

}  // namespace gort
