/* The host code that keeps the tree up to date. fast_path.c copies these templates into
 * translations and fills their holes, so they must not depend on where they stand.
 *
 * %rbp points to the program's registers. VEX keeps nothing in %rax, %rcx, %rdx or the flags
 * between statements, and a transfer stands last in its block, where every register is free. */
#include "tool/cpu.h"
#include "tool/fast_path.h"

#define HOLE(name) (HOLE_MARK + HOLE_##name)

.macro template name
    .pushsection .rodata.templates, "a"
    .quad \name, \name\()_end
    .popsection
\name:
.endm

.macro end name
\name\()_end:
.endm

.macro call_absolute function
    mov     $\function, %ecx
    call    *%rcx
.endm

/* Leaves the context in %rcx for the one in %rdx. */
.macro change_context
    mov     CPU_CLOCK(%rax), %rsi
    add     %rsi, NODE_INSTRUCTIONS(%rcx)
    sub     %rsi, NODE_INSTRUCTIONS(%rdx)
    mov     %rdx, CPU_NODE(%rax)
.endm

/* Finds the running context's child for the site in %esi, whose slot is %edx bytes from that
 * context, and enters it. */
.macro enter_child is_call, has_pointer, slow_path
    mov     $cpu, %eax
    mov     CPU_NODE(%rax), %rcx
    mov     CPU_TOP(%rax), %rdi
    mov     (%rcx,%rdx), %edx
    shl     $32, %rsi
    or      %rcx, %rsi
    cmp     CPU_LIMIT(%rax), %rdi
    jae     3f
1:  test    %edx, %edx
    jz      3f
    cmp     %rsi, NODE_KEY(%rdx)
    jne     2f
.if \has_pointer
    cmp     %r8, NODE_TARGET(%rdx)
    jne     2f
.endif
.if \is_call
    mov     GUEST_SP(%rbp), %r8
    add     $FRAME_SIZE, %rdi
    mov     %r8, FRAME_SP(%rdi)
    mov     %rsi, FRAME_KEY(%rdi)
    mov     %rdi, CPU_TOP(%rax)
.endif
    incq    NODE_CALLS(%rdx)
    mov     NODE_CONTEXT(%rdx), %edx
    change_context
    ret
2:  mov     NODE_NEXT(%rdx), %edx
    jmp     1b
3:  shr     $32, %rsi
    mov     %rbp, %rdi
    jmp     \slow_path
.endm

.macro routines name, is_call, slow_path
    .p2align 6
\name\()_direct:
    enter_child \is_call, 0, \slow_path
    .p2align 6
\name\()_indirect:
    imul    $SPREAD_MULTIPLIER, GUEST_IP(%rbp), %eax
    shr     $SPREAD_SHIFT, %eax
    and     $SPREAD_MASK, %eax
    add     %eax, %edx
\name\()_through_plt:
    mov     GUEST_IP(%rbp), %r8
    enter_child \is_call, 1, \slow_path
.endm

.macro transfer routine
    mov     $HOLE(SITE), %esi
    mov     $HOLE(SLOT), %edx
    call_absolute \routine
.endm

    .text
    routines call, 1, flow_call
    routines jump, 0, flow_jump

    .section .rodata.templates, "a"
    .p2align 3
    .globl fast_path_templates
fast_path_templates:

/* In the order of FastPath. */
    .section .rodata

template count_clock
    mov     $cpu, %eax
    addq    $HOLE(INSTRUCTIONS), CPU_CLOCK(%rax)
end count_clock

template count_stretch
    mov     $cpu, %eax
    addq    $HOLE(INSTRUCTIONS), CPU_CLOCK(%rax)
    incq    HOLE(COUNTER)(%rax)
end count_stretch

template name_stretch
    movl    $HOLE(STRETCH), cpu + CPU_STRETCH
end name_stretch

template direct_call
    transfer call_direct
end direct_call

template plt_call
    transfer call_through_plt
end plt_call

template indirect_call
    transfer call_indirect
end indirect_call

template direct_jump
    transfer jump_direct
end direct_jump

template plt_jump
    transfer jump_through_plt
end plt_jump

/* Most are switches, and stay inside the function. */
template indirect_jump
    movabs  $(HOLE(BODY_HIGH) << 32) + HOLE(BODY_LOW), %rdx
    mov     GUEST_IP(%rbp), %rax
    sub     %rdx, %rax
    cmp     $HOLE(BODY_SIZE), %rax
    jb      1f
    transfer jump_indirect
1:
end indirect_jump

/* Where a stub leads is never known in advance. */
template stub_call
    mov     $HOLE(SITE), %esi
    mov     %rbp, %rdi
    call_absolute flow_call
end stub_call

template stub_jump
    mov     $HOLE(SITE), %esi
    mov     %rbp, %rdi
    call_absolute flow_jump
end stub_jump

template return
    mov     $cpu, %eax
    mov     CPU_TOP(%rax), %rdi
    mov     GUEST_SP(%rbp), %rsi
    sub     $8, %rsi
    cmp     FRAME_SP(%rdi), %rsi
    je      1f
    mov     %rbp, %rdi
    call_absolute flow_return
    jmp     2f
1:  mov     CPU_NODE(%rax), %rcx
    mov     FRAME_KEY(%rdi), %edx
    sub     $FRAME_SIZE, %rdi
    mov     %rdi, CPU_TOP(%rax)
    change_context
2:
end return

    .section .note.GNU-stack, "", @progbits
