// The scheduler's entry points that must see every register.

    .text

// void gort_entersyscall(void): lays out BlockedState::Registers.
    .globl gort_entersyscall
    .type gort_entersyscall, @function
gort_entersyscall:
    .cfi_startproc
    pushq %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    movq %rsp, %rbp
    .cfi_def_cfa_register %rbp
    pushq %rbx
    pushq %r12
    pushq %r13
    pushq %r14
    pushq %r15
    movq %rsp, %rdi
    subq $8, %rsp
    call gortEntersyscall
    leave
    .cfi_def_cfa %rsp, 8
    ret
    .cfi_endproc
    .size gort_entersyscall, . - gort_entersyscall

// void gort_coroswitch(gort_coro*). It always returns to another caller than the one that has just entered it, which
// the processor would mispredict as a return, but learns as a jump.
    .globl gort_coroswitch
    .type gort_coroswitch, @function
gort_coroswitch:
    .cfi_startproc
    pushq %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    movq %rsp, %rbp
    call gortCoroswitch
    popq %rbp
    .cfi_def_cfa_offset 8
    popq %rcx
    .cfi_def_cfa_offset 0
    .cfi_register %rip, %rcx
    jmp *%rcx
    .cfi_endproc
    .size gort_coroswitch, . - gort_coroswitch

// What a simulation makes each switch point call. It builds the frame of gortAsyncPreempt, and changes no flag.
    .globl gortSwitchPoint
    .hidden gortSwitchPoint
    .type gortSwitchPoint, @function
gortSwitchPoint:
    leaq -120(%rsp), %rsp
    pushq 120(%rsp)
    pushq %rbp
    movq %rsp, %rbp
    pushq gortSwitchPointBuffer(%rip)
    jmp gortAsyncPreempt
    .size gortSwitchPoint, . - gortSwitchPoint

// Where a preempted goroutine resumes from its signal handler, which has skipped the red zone and built this frame:
//   8(%rbp)  the interrupted instruction
//   0(%rbp)  the interrupted frame pointer
//  -8(%rbp)  a buffer for the vector registers; also (%rsp)
// Callee-saved registers are left to the context switch.
    .globl gortAsyncPreempt
    .hidden gortAsyncPreempt
    .type gortAsyncPreempt, @function
gortAsyncPreempt:
    .cfi_startproc
    .cfi_signal_frame
    .cfi_def_cfa %rbp, 144
    .cfi_offset %rip, -136
    .cfi_offset %rbp, -144
    pushfq
    pushq %rax
    pushq %rcx
    pushq %rdx
    pushq %rsi
    pushq %rdi
    pushq %r8
    pushq %r9
    pushq %r10
    pushq %r11
    andq $-16, %rsp
    cld
    movq -8(%rbp), %rdi
    movl gortXsaveMask(%rip), %eax
    xorl %edx, %edx
    testl %eax, %eax
    jz 1f
    xsave64 (%rdi)
    jmp 2f
1:  fxsave64 (%rdi)
2:  fninit
    movq %rbp, %rsi
    call gortPreempted
    movq -8(%rbp), %rdi
    movl gortXsaveMask(%rip), %eax
    xorl %edx, %edx
    testl %eax, %eax
    jz 3f
    xrstor64 (%rdi)
    jmp 4f
3:  fxrstor64 (%rdi)
4:  leaq -88(%rbp), %rsp
    popq %r11
    popq %r10
    popq %r9
    popq %r8
    popq %rdi
    popq %rsi
    popq %rdx
    popq %rcx
    popq %rax
    popfq
    leave
    .cfi_def_cfa %rsp, 136
    .cfi_same_value %rbp
    ret $128
    .cfi_endproc
    .size gortAsyncPreempt, . - gortAsyncPreempt

    .section .note.GNU-stack, "", @progbits
