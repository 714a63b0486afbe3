/* What the collector knows of the program's instruction set and calling convention. */
#ifndef VGPROF_TOOL_AMD64_H
#define VGPROF_TOOL_AMD64_H

#include <pub_tool_basics.h>

#include <libvex_guest_amd64.h>

typedef VexGuestAMD64State Registers;

enum {
    AMD64_SP_OFFSET = __builtin_offsetof(Registers, guest_RSP),
    AMD64_FP_OFFSET = __builtin_offsetof(Registers, guest_RBP),
    AMD64_IP_OFFSET = __builtin_offsetof(Registers, guest_RIP),
    /* What a call takes from the stack pointer, and a return gives back. */
    AMD64_RETURN_ADDRESS_SIZE = 8,
};

/* An integer argument at a function's entry, numbered from 1 to 6. */
static inline UWord amd64_argument(const Registers *registers, UInt number)
{
    static const UChar offsets[] = {
        __builtin_offsetof(Registers, guest_RDI), __builtin_offsetof(Registers, guest_RSI),
        __builtin_offsetof(Registers, guest_RDX), __builtin_offsetof(Registers, guest_RCX),
        __builtin_offsetof(Registers, guest_R8),  __builtin_offsetof(Registers, guest_R9),
    };
    return *(const UWord *)((const UChar *)registers + offsets[number - 1]);
}

static inline UWord amd64_result(const Registers *registers)
{
    return registers->guest_RAX;
}

static inline Addr amd64_sp(const Registers *registers)
{
    return registers->guest_RSP;
}

static inline Addr amd64_ip(const Registers *registers)
{
    return registers->guest_RIP;
}

/* The functions below read the program's code, and say no where there is none. */

/* Whether a retpoline or a return thunk begins at the address. */
Bool amd64_is_retpoline(Addr address);

/* Whether this is the loop that the call inside such a thunk pretends to return to. */
Bool amd64_is_speculation_trap(Addr address);

/* A PLT entry that does nothing but jump through a pointer. */
typedef struct {
    Addr pointer; /* 0 if the code is anything else */
    UInt instructions;
} PltEntry;

PltEntry amd64_plt_entry(Addr address);

#endif
