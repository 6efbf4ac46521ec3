// Calls a Go function whose signature is only known at run time. docs/go-conventions.md describes the convention.

#include "macros_amd64.inc"

// void gort_go_call(void* func_value, void* frame, size_t size, size_t result_offset, RegArgs* registers)
FUNCTION gort_go_call
  ENTER
  push %rbx
  push %r12
  push %r13
  push %r14
  push %r15
  .cfi_offset %rbx, -24
  .cfi_offset %r12, -32
  .cfi_offset %r13, -40
  .cfi_offset %r14, -48
  .cfi_offset %r15, -56
  mov %rdi, %r10
  mov %rsi, %r12
  mov %rdx, %r14
  mov %rcx, %r15
  mov %r8, %rbx

  // Pushing the frame word by word also probes the stack, and leaves it aligned.
  test $8, %dl
  jnz 1f
  push %rax
  jmp 1f
0:
  push (%r12,%rdx)
1:
  sub $8, %rdx
  jae 0b
  mov %rsp, %r13
  sub $16 * 8 + 32, %rsp

  .irp k, 8, 9, 10, 11, 12, 13, 14
  mov FLOATS + 8 * \k(%rbx), %rax
  mov %rax, -16 - 8 * \k(%r13)
  .endr
  .irp k, 6, 7, 8
  mov INTS + 8 * \k(%rbx), %rax
  mov %rax, 8 * \k - 48(%rsp)
  .endr
  .irp k, 0, 1, 2, 3, 4, 5, 6, 7
  movq FLOATS + 8 * \k(%rbx), %xmm\k
  .endr
  mov INTS + 0(%rbx), %rdi
  mov INTS + 8(%rbx), %rsi
  mov INTS + 16(%rbx), %rdx
  mov INTS + 24(%rbx), %rcx
  mov INTS + 32(%rbx), %r8
  mov INTS + 40(%rbx), %r9
  call *(%r10)

  mov %rax, INTS + 0(%rbx)
  mov %rdx, INTS + 8(%rbx)
  mov %rcx, INTS + 16(%rbx)
  mov %r8, INTS + 24(%rbx)
  .irp k, 4, 5, 6, 7, 8
  mov 24 - 8 * \k(%r13), %rax
  mov %rax, INTS + 8 * \k(%rbx)
  .endr
  .irp k, 0, 1, 2, 3
  movq %xmm\k, FLOATS + 8 * \k(%rbx)
  .endr
  .irp k, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
  mov -16 - 8 * \k(%r13), %rax
  mov %rax, FLOATS + 8 * \k(%rbx)
  .endr
  jmp 3f
2:
  mov (%r13,%r15), %rax
  mov %rax, (%r12,%r15)
  add $8, %r15
3:
  cmp %r14, %r15
  jb 2b

  lea -40(%rbp), %rsp
  pop %r15
  pop %r14
  pop %r13
  pop %r12
  pop %rbx
  RETURN
END gort_go_call
