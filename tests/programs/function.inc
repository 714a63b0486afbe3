/* Marks out functions in assembly. */
    .section .note.GNU-stack, "", %progbits
    .text

.macro FUNCTION name
    .globl \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm
