/* The host code that keeps the tree up to date. fast_path.c copies these templates into
 * translations and fills their holes, so they must not depend on where they stand.
 *
 * %rbp points to the program's registers. VEX keeps nothing in %rax, %rcx, %rdx or the flags
 * between statements, and a transfer stands last in its block, where every register is free. */
#include "tool/core/core.h"
#include "tool/calls/cpu.h"
#include "tool/instrument/fast_path.h"
#include "tool/instrument/host_code.h"

#define HOLE(name) (HOLE_MARK + HOLE_##name)

/* What follows `rarely` goes to the translation's cold part, and then on to the template's end. */
.macro template name
    .pushsection .rodata.templates, "a"
    .quad \name, \name\()_rarely, \name\()_end
    .popsection
\name:
.endm

.macro rarely name
\name\()_rarely:
.endm

.macro end name
.ifndef \name\()_rarely
\name\()_rarely:
.endif
\name\()_end:
.endm

#define IF_NOT_BELOW 0x83
#define IF_ZERO 0x84
#define IF_UNEQUAL 0x85

.macro to_rarely condition
    .byte   0x0F, \condition
    .long   HOLE(RARELY)
.endm

.macro call_absolute function
    mov     $\function, %ecx
    call    *%rcx
.endm

.macro call_slow_path function
    mov     $HOLE(SITE), %esi
    mov     %rbp, %rdi
    call_absolute \function
.endm

/* Adds 1 if counting is on. */
.macro count counter, spare
#ifdef SCRIPTED
    mov     CPU_MASK(%rax), \spare
    sub     \spare, \counter
#else
    incq    \counter
#endif
.endm

/* Calls a function of trace.c, with %r9 as its argument, if calls are traced. */
.macro tell_trace function
#ifdef SCRIPTED
    cmpb    $0, trace_follows_calls
    je      9f
    mov     %r9, %rdi
    call_absolute \function
9:
#endif
.endm

/* Leaves the context in %rcx for the one in %rdx. */
.macro change_context
    mov     CPU_CLOCK(%rax), %rsi
#ifdef SCRIPTED
    and     CPU_MASK(%rax), %rsi
#endif
    add     %rsi, NODE_INSTRUCTIONS(%rcx)
    sub     %rsi, NODE_INSTRUCTIONS(%rdx)
    mov     %rdx, CPU_NODE(%rax)
.endm

/* Goes along the edge in %rdx. %rsi holds its key, and %rdi the top frame. */
.macro follow_edge is_call
.if \is_call
    mov     GUEST_SP(%rbp), %rbx
    add     $FRAME_SIZE, %rdi
    mov     %rbx, FRAME_SP(%rdi)
    mov     %rsi, FRAME_KEY(%rdi)
    mov     %rdi, CPU_TOP(%rax)
.endif
    count   NODE_CALLS(%rdx), %rsi
#ifdef SCRIPTED
    mov     %rdx, %r9
#endif
    mov     NODE_CONTEXT(%rdx), %edx
    change_context
    tell_trace trace_take_edge
.endm

/* How far past its site's first slot the child for the target in %r8 hangs; as in tree.c. */
.macro spread offset
    imul    $SPREAD_MULTIPLIER, %r8d, \offset
    shr     $SPREAD_SHIFT, \offset
    and     $SPREAD_MASK, \offset
.endm

#define DIRECT 0
#define THROUGH_PLT 1
#define INDIRECT 2

/* Enters the running context's child for this site, if it is the first in its slot. */
.macro transfer name, kind, is_call, search
    mov     $cpu, %eax
    mov     CPU_NODE(%rax), %ecx
    mov     CPU_TOP(%rax), %rdi
    movabs  $HOLE(SITE) << 32, %rsi
    or      %rcx, %rsi
.if \kind != DIRECT
    mov     GUEST_IP(%rbp), %r8
.endif
.if \kind == INDIRECT
    spread  %edx
    mov     HOLE(SLOT)(%rcx,%rdx), %edx
.else
    mov     HOLE(SLOT)(%rcx), %edx
.endif
    cmp     CPU_LIMIT(%rax), %rdi
    to_rarely IF_NOT_BELOW
    test    %edx, %edx
    to_rarely IF_ZERO
    cmp     %rsi, NODE_KEY(%rdx)
    to_rarely IF_UNEQUAL
.if \kind != DIRECT
    cmp     %r8, NODE_TARGET(%rdx)
    to_rarely IF_UNEQUAL
.endif
    follow_edge \is_call
rarely \name
    mov     $\search, %ebx
    call    *%rbx
.endm

/* Carries on for `transfer`, along the slot's chain. */
.macro search name, has_pointer, is_call, slow_path
    .p2align 5
\name:
    cmp     CPU_LIMIT(%rax), %rdi
    jae     3f
    test    %edx, %edx
    jz      3f
1:  mov     NODE_NEXT(%rdx), %edx
    test    %edx, %edx
    jz      3f
    cmp     %rsi, NODE_KEY(%rdx)
    jne     1b
.if \has_pointer
    cmp     %r8, NODE_TARGET(%rdx)
    jne     1b
.endif
    follow_edge \is_call
    ret
3:  shr     $32, %rsi
    mov     %rbp, %rdi
    jmp     \slow_path
.endm

    .text
    search  search_direct_call, 0, 1, flow_call
    search  search_pointer_call, 1, 1, flow_call
    search  search_direct_jump, 0, 0, flow_jump
    search  search_pointer_jump, 1, 0, flow_jump

    .section .rodata.templates, "a"
    .p2align 3
    .globl fast_path_templates
fast_path_templates:

/* In the order of FastPath. */
    .section .rodata

template position
end position

template count_clock
    mov     $cpu, %eax
    addq    $HOLE(INSTRUCTIONS), CPU_CLOCK(%rax)
end count_clock

template count_stretch
    mov     $cpu, %eax
    addq    $HOLE(INSTRUCTIONS), CPU_CLOCK(%rax)
    count   (HOLE_MARK+HOLE_COUNTER)(%rax), %rcx
end count_stretch

template name_stretch
    movl    $HOLE(STRETCH), cpu + CPU_STRETCH
end name_stretch

template access
    mov     $HOLE(ROUTINE), %ecx
    call    *%rcx
end access

template stack_access
    cmpb    $0, access_counts_stacks
    je      1f
    mov     $HOLE(ROUTINE), %ecx
    call    *%rcx
1:
end stack_access

template direct_call
    transfer direct_call, DIRECT, 1, search_direct_call
end direct_call

template plt_call
    transfer plt_call, THROUGH_PLT, 1, search_pointer_call
end plt_call

template indirect_call
    transfer indirect_call, INDIRECT, 1, search_pointer_call
end indirect_call

template direct_jump
    transfer direct_jump, DIRECT, 0, search_direct_jump
end direct_jump

template plt_jump
    transfer plt_jump, THROUGH_PLT, 0, search_pointer_jump
end plt_jump

/* Most are switches, and stay inside the function. */
template indirect_jump
    movabs  $(HOLE(BODY_HIGH) << 32) + HOLE(BODY_LOW), %rdx
    mov     GUEST_IP(%rbp), %rax
    sub     %rdx, %rax
    cmp     $HOLE(BODY_SIZE), %rax
    to_rarely IF_NOT_BELOW
rarely indirect_jump
    mov     $HOLE(SITE), %esi
    mov     $HOLE(SLOT), %edx
    call_absolute leave_by_pointer
end indirect_jump

    .pushsection .text
/* What `transfer` would do, for the site in %esi with its slots at offset %edx. */
leave_by_pointer:
    mov     $cpu, %eax
    mov     CPU_NODE(%rax), %ecx
    mov     CPU_TOP(%rax), %rdi
    shl     $32, %rsi
    or      %rcx, %rsi
    mov     GUEST_IP(%rbp), %r8
    spread  %ebx
    add     %ebx, %edx
    lea     -NODE_NEXT(%rcx,%rdx), %edx /* as if the slot were the link of a node before the first */
    jmp     search_pointer_jump
    .popsection

/* Where a stub leads is never known in advance. */
template slow_call
    call_slow_path flow_call
end slow_call

template slow_jump
    call_slow_path flow_jump
end slow_jump

template slow_return
    mov     %rbp, %rdi
    call_absolute flow_return
end slow_return

/* The first step of the core's dispatcher, which enters the translation `skipped` bytes in. With a
 * copy in each block, the processor predicts each of the program's indirect jumps by itself. */
.macro go_to_translation skipped
    mov     GUEST_IP(%rbp), %rax
    mov     %eax, %ecx
    shr     $CORE_CACHE_INDEX_BITS, %ecx
    xor     %eax, %ecx
    and     $(1 << CORE_CACHE_INDEX_BITS) - 1, %ecx
    shl     $CORE_CACHE_SET_BITS, %ecx
    cmp     %rax, CORE_CACHE(%rcx)
    jne     8f
.if \skipped
    mov     CORE_CACHE + 8(%rcx), %rcx
    add     $\skipped, %rcx
    jmp     *%rcx
.else
    jmp     *CORE_CACHE + 8(%rcx)
.endif
8:
.endm

/* A return that matches its call closes no loop, so it need not offer other threads their turn. */
template return
    mov     $cpu, %eax
    mov     CPU_TOP(%rax), %rdi
    mov     GUEST_SP(%rbp), %rsi
    sub     $8, %rsi
    cmp     FRAME_SP(%rdi), %rsi
    to_rarely IF_UNEQUAL
    mov     CPU_NODE(%rax), %ecx
    mov     FRAME_KEY(%rdi), %edx
    sub     $FRAME_SIZE, %rdi
    mov     %rdi, CPU_TOP(%rax)
    change_context
    tell_trace trace_return
    go_to_translation HOST_CODE_ENTRY_SIZE
rarely return
    mov     %rbp, %rdi
    call_absolute flow_return
    go_to_translation 0
end return

template dispatch
    go_to_translation 0
end dispatch

    .section .note.GNU-stack, "", @progbits
