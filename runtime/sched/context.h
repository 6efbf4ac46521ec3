// Switching stacks with Boost.Context (x86-64). No other file knows it.
#pragma once

#include <boost/context/detail/fcontext.hpp>

#include "base/compiler.h"

namespace gort {

// A saved stack pointer, with the callee-saved registers above it.
using Context = void*;

// What the other side of a switch passed: where it stopped, and one word.
using Transfer = boost::context::detail::transfer_t;

inline Context makeContext(uintptr_t top, void (*entry)(Transfer)) {
  return boost::context::detail::make_fcontext(reinterpret_cast<void*>(top), 0, entry);
}

// jump_fcontext leaves by a jump, so it is entered by one too. A call would leave an entry in the processor's
// return predictor, and every return after the switch would be mispredicted.
GORT_ALWAYS_INLINE Transfer jumpContext(Context to, void* data) {
  Transfer from;
  asm volatile(
      "leaq 1f(%%rip), %%rax\n\t"
      "pushq %%rax\n\t"
      "jmp jump_fcontext@PLT\n"
      "1:"
      : "=a"(from.fctx), "=d"(from.data), "+D"(to), "+S"(data)
      :
      : "rcx", "r8", "r9", "r10", "r11", "memory", "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
        "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
  return from;
}

// The size of a saved context. Its last two words are the frame pointer and the address at which it resumes.
inline size_t savedContextSize() {
  alignas(16) char stack[256];
  auto top = reinterpret_cast<uintptr_t>(stack + sizeof stack);
  return top - reinterpret_cast<uintptr_t>(makeContext(top, nullptr));
}

}  // namespace gort
