// What the assembly files share.

// The layout of internal/abi.RegArgs.
.set INTS, 0
.set FLOATS, 9 * 8
.set REG_ARGS_SIZE, (9 + 15 + 9 + 1) * 8

.macro FUNCTION name
  .section .text.\name, "ax", @progbits
  .globl \name
  .type \name, @function
  .p2align 4
\name:
  .cfi_startproc
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

// Tracebacks follow frame pointers.
.macro ENTER
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
.endm

.macro RETURN
  leave
  .cfi_def_cfa %rsp, 8
  ret
.endm

.section .note.GNU-stack, "", @progbits
