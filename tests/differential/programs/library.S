/* Callees for the PLT. They change only the flags and xmm0, so that any case can call them. */
.intel_syntax noprefix

.macro function name, body:vararg
    .globl \name
    .type \name, @function
\name:
    \body
    ret
    .size \name, . - \name
.endm

function library_0, cmc
function library_1, cmp rdi, rsi
function library_2, paddq xmm0, xmm1
function library_without_plt, test eax, edx

.section .note.GNU-stack, "", @progbits
