// The code of the func values that reflect makes. Each passes its registers to a function in reflect/gort_calls.go.

#include "macros_amd64.inc"

.macro STUB name, target
FUNCTION \name
  ENTER
  sub $REG_ARGS_SIZE, %rsp
  mov %rdi, INTS + 0(%rsp)
  mov %rsi, INTS + 8(%rsp)
  mov %rdx, INTS + 16(%rsp)
  mov %rcx, INTS + 24(%rsp)
  mov %r8, INTS + 32(%rsp)
  mov %r9, INTS + 40(%rsp)
  .irp k, 6, 7, 8
  mov 8 * \k - 32(%rbp), %rax
  mov %rax, INTS + 8 * \k(%rsp)
  .endr
  .irp k, 0, 1, 2, 3, 4, 5, 6, 7
  movq %xmm\k, FLOATS + 8 * \k(%rsp)
  .endr
  mov %r10, %rdi
  mov %r13, %rsi
  mov %rsp, %rdx
  call \target
  mov INTS + 0(%rsp), %rax
  mov INTS + 8(%rsp), %rdx
  mov INTS + 16(%rsp), %rcx
  mov INTS + 24(%rsp), %r8
  .irp k, 0, 1, 2, 3
  movq FLOATS + 8 * \k(%rsp), %xmm\k
  .endr
  RETURN
END \name
.endm

STUB reflect.makeFuncStub, reflect.gortEnterMadeFunc
STUB reflect.methodValueCall, reflect.gortEnterMethodValue
