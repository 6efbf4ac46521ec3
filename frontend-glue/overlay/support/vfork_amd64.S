// vfork, which neither Go nor C++ can express.

#include "macros_amd64.inc"

// func rawVforkSyscall(trap, a1, a2, a3 uintptr) (r1 uintptr, err Errno)
// The child runs on this stack and overwrites the return address, so the parent keeps it in a register.
FUNCTION syscall.rawVforkSyscall
  mov %rdi, %rax
  mov %rsi, %rdi
  mov %rdx, %rsi
  mov %rcx, %rdx
  xor %r10d, %r10d
  xor %r8d, %r8d
  pop %r9
  .cfi_def_cfa_offset 0
  .cfi_register %rip, %r9
  syscall
  push %r9
  .cfi_def_cfa_offset 8
  .cfi_offset %rip, -8
  xor %edx, %edx
  cmp $-4095, %rax
  jb 0f
  sub %rax, %rdx
  mov $-1, %rax
0:
  ret
END syscall.rawVforkSyscall
