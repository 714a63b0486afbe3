/* Moves the processor's state from and to `machine`, around a case. */
.intel_syntax noprefix
#include "harness.h"

.macro each_register operation
    .set position, 0
    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        .ifnc \name, rsp
            \operation \name
        .endif
        .set position, position + 8
    .endr
.endm
.macro load name
    mov \name, [rip + machine + position]
.endm
.macro store name
    mov [rip + machine + position], \name
.endm
.macro function name
    .globl \name
    .type \name, @function
\name:
.endm

function run_code
    push rbx; push rbp; push r12; push r13; push r14; push r15
    mov [rip + case_code], rdi
    ldmxcsr [rip + machine + MACHINE_MXCSR]
    .irp n, 3, 2, 1, 0
        fld qword ptr [rip + machine + MACHINE_X87 + 8 * \n]
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu ymm\n, [rip + machine + MACHINE_VECTORS + 32 * \n]
    .endr
    push [rip + machine + MACHINE_FLAGS]
    popfq
    each_register load
    call [rip + case_code]
    each_register store
    pushfq
    pop [rip + machine + MACHINE_FLAGS]
    cld
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        vmovdqu [rip + machine + MACHINE_VECTORS + 32 * \n], ymm\n
    .endr
    .irp n, 0, 1, 2, 3
        fstp qword ptr [rip + machine + MACHINE_X87 + 8 * \n]
    .endr
    stmxcsr [rip + machine + MACHINE_MXCSR]
    fninit
    vzeroupper
    pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx
    ret
.size run_code, . - run_code

function abandon_case
    end_case
.size abandon_case, . - abandon_case

/* The harness is compiled to leave the vector registers alone. */
function call_preserving
    pushfq
    cld
    push rcx; push r8; push r9; push r10; push r11
    call rax
    pop r11; pop r10; pop r9; pop r8; pop rcx
    popfq
    ret
.size call_preserving, . - call_preserving

/* Guard pages catch a case that has gone astray, before it reaches the harness's variables. */
.bss
.balign PAGE
.globl low_guard, data, stack, high_guard, case_stack, harness_stack, saved_rsp, counter
low_guard: .skip 16 * PAGE
data: .skip DATA_SIZE
stack: .skip STACK_SIZE
high_guard: .skip 16 * PAGE
case_code: .skip 8
case_stack: .skip 8
harness_stack: .skip 8
saved_rsp: .skip 8
counter: .skip 8

.section .note.GNU-stack, "", @progbits
