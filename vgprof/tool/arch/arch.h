/* What the collector knows of the program's instruction set and calling convention.
 *
 * Each architecture has a folder with a machine.h, which defines
 *
 *     Registers                 VEX's type for them
 *     ARCH_SP, ARCH_FP, ARCH_IP the offsets in it of the stack and frame pointers and the counter
 *     ARCH_FLAGS_KIND           that of the word that names the operation which last set the flags
 *     ARCH_FIRST_ARGUMENT       the offset of the register for a function's first integer argument
 *     ARCH_RESULT_BUFFER        that of the one which says where to store a large result
 *     ARCH_REQUEST_LENGTH       the bytes in the last instruction of a client request
 *     ARCH_CALL_PUSHES          the bytes that a call takes from the stack pointer; 0 if it
 *                               leaves the return address in a register
 *     ARCH_RELAYS_CALLS         whether it needs relay.h
 *     ARCH_GENERAL              the offset of the first of ARCH_GENERAL_COUNT general registers
 *     ARCH_PRESERVED            a bit for each of those that a call preserves
 *     ARCH_THREAD_POINTER       the offset of the register that locates thread-local data
 *     ARCH_DTV_OFFSET           from there to the pointer to the table of each object's share
 *     arch_argument(r, n)       an integer argument at a function's entry, numbered from 1 to 6
 *     arch_dwarf_number(n)      what DWARF calls that general register
 *     arch_result(r)            an integer result just after a return
 *
 * and a code.c with the functions declared here. */
#ifndef VGPROF_TOOL_ARCH_ARCH_H
#define VGPROF_TOOL_ARCH_ARCH_H

#include <pub_tool_basics.h>

#if defined(VGA_amd64)
#include "tool/arch/amd64/machine.h"
#elif defined(VGA_arm64)
#include "tool/arch/arm64/machine.h"
#endif

static inline UWord arch_register(const Registers *registers, Int offset)
{
    return *(const UWord *)((const UChar *)registers + offset);
}

static inline Addr arch_sp(const Registers *registers)
{
    return arch_register(registers, ARCH_SP);
}

static inline Addr arch_ip(const Registers *registers)
{
    return arch_register(registers, ARCH_IP);
}

/* Whether an assembler makes symbols of this name for its own ends. */
Bool arch_is_marker_symbol(const HChar *name);

/* Does to the registers what the kernel does as a signal handler begins, and the core does not. */
void arch_begin_signal_handler(ThreadId id);

/* Whether the flags do not depend on the register at `offset`, after an operation of that kind. VEX
 * clears such operands only for Memcheck's sake. It is always right to say no. */
Bool arch_flags_ignore(ULong kind, Int offset);

/* The functions below read the program's code, and say no where there is none. */

/* Whether an instruction that VEX takes for a call is only a jump. */
Bool arch_is_plain_jump(Addr address);

/* Whether a thunk begins here that only passes control on, as a retpoline does. `symbol` is the
 * name of the address, or NULL. */
Bool arch_is_thunk(Addr address, const HChar *symbol);

/* Whether this is the loop that the call inside such a thunk pretends to return to. */
Bool arch_is_speculation_trap(Addr address);

/* The size of the veneer that begins here, or 0. A linker adds one to reach a distant callee. */
UInt arch_veneer_size(Addr address);

/* The size of the patch that begins here, or 0. A linker moves code out of a function into one, and
 * adds a jump each way. */
UInt arch_patch_size(Addr address);

/* The number of instructions in a veneer, or in a PLT entry that only jumps through a pointer;
 * else 0. */
UInt arch_stub_instructions(Addr address);

/* A PLT entry that changes no register, and only jumps through a pointer. */
typedef struct {
    Addr pointer; /* 0 for any other code */
    Addr jump;    /* the last instruction */
    UInt jump_length;
} PureStub;

PureStub arch_pure_stub_at(Addr address);

/* An instruction that repeats itself for each element of a string. */
typedef struct {
    UInt element_size; /* 0 for any other instruction */
    Int counter;       /* the offset of the register that counts down the elements */
    /* Does many repetitions at once, or none, and leaves the rest to the instruction. NULL if the
     * instruction must do them all. Returns how many it did. A fault in it finds the registers as
     * they were at the call. */
    UWord (*run_in_bulk)(Registers *registers, UWord element_size);
} Repetition;

Repetition arch_repetition_at(Addr address, UInt length);

#endif
