/* Machine code that looks like calls and is not, or the reverse. It needs no libc. */
#include "function.inc"

FUNCTION _start                 /* 11 */
    mov $5, %ecx
    call t_loops_to_its_entry
    call t_reads_its_address
    call t_falls_through
    call t_returns_to_a_callee
    push %rax
    call t_pops_its_argument
    call t_returns_by_jump
    call t_catches
    mov $60, %eax
    jmp t_exit
END _start

FUNCTION t_loops_to_its_entry   /* 5 * 2 + 1 */
    dec %ecx
    jnz t_loops_to_its_entry
    ret
END t_loops_to_its_entry

FUNCTION t_reads_its_address    /* 4 */
    call 1f
1:  pop %rax
    call t_leaf
    ret
END t_reads_its_address

FUNCTION t_falls_through        /* 1 */
    nop
END t_falls_through

FUNCTION t_leaf                 /* 1 */
    ret
END t_leaf

FUNCTION t_returns_to_a_callee  /* 3 */
    lea t_leaf(%rip), %rax
    push %rax
    ret
END t_returns_to_a_callee

FUNCTION t_pops_its_argument    /* 1 */
    ret $8
END t_pops_its_argument

FUNCTION t_returns_by_jump      /* 2 */
    pop %rax
    jmp *%rax
END t_returns_by_jump

FUNCTION t_catches              /* 3 */
    push %rax
    mov %rsp, landing(%rip)
    call t_throws
END t_catches

FUNCTION t_throws               /* 2: as in V8, the handler is a function of its own */
    mov landing(%rip), %rsp
    jmp t_handles
END t_throws

FUNCTION t_handles              /* 2 */
    pop %rax
    ret
END t_handles

    .lcomm landing, 8

FUNCTION t_exit                 /* 2 */
    xor %edi, %edi
    syscall
END t_exit
