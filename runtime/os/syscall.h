// A system call that leaves errno alone (x86-64).
#pragma once

#include <cstdint>

namespace gort::os {

// Returns the negated error number on failure.
inline intptr_t rawSyscall(uintptr_t number, uintptr_t a1 = 0, uintptr_t a2 = 0, uintptr_t a3 = 0, uintptr_t a4 = 0,
                           uintptr_t a5 = 0, uintptr_t a6 = 0) {
  register uintptr_t r10 asm("r10") = a4;
  register uintptr_t r8 asm("r8") = a5;
  register uintptr_t r9 asm("r9") = a6;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a1), "S"(a2), "d"(a3), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return static_cast<intptr_t>(number);
}

// The number, then six arguments.
inline intptr_t rawSyscall(const uintptr_t* call) {
  return rawSyscall(call[0], call[1], call[2], call[3], call[4], call[5], call[6]);
}

}  // namespace gort::os
