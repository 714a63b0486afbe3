#include "tool/arch/arch.h"

#include <pub_tool_libcbase.h>

#include "tool/arch/arm64/instruction.h"

/* A linker may use x16 and x17 between a call and its callee, and so its stubs use no others. */
static const Encoding BTI_C = {0xD503245F, 0xFFFFFFFF};
static const Encoding AUTHENTICATE_X17 = {0xD503219F, 0xFFFFFFBF};
static const Encoding ADRP_X16 = {0x90000010, 0x9F00001F};
static const Encoding ADR_X17 = {0x10000011, 0xFFFFFFFF};
static const Encoding ADD_CONSTANT_TO_X16 = {0x91000210, 0xFFC003FF};
static const Encoding ADD_X17_TO_X16 = {0x8B110210, 0xFFFFFFFF};
static const Encoding LOAD_LITERAL_TO_X16 = {0x58000010, 0xFF00001F};
static const Encoding LOAD_X17_FROM_X16 = {0xF9400211, 0xFFC003FF};
static const Encoding MOVE_TO_X16 = {0xAA0003F0, 0xFFE0FFFF};
static const Encoding BARRIER = {0xD503309F, 0xFFFFF09F};
static const Encoding BR_X16 = {0xD61F0200, 0xFFFFFFFF};
static const Encoding BR_X17 = {0xD61F0220, 0xFFFFFFFF};
static const Encoding B = {0x14000000, 0xFC000000};
static const Encoding LOAD_OR_STORE = {0x08000000, 0x0A000000};

/* Steps over the instruction if the code has it there. */
static Bool skip(Addr *address, Encoding encoding)
{
    const Bool is_there = instruction_is(*address, encoding);
    *address += is_there ? INSTRUCTION_SIZE : 0;
    return is_there;
}

Bool arch_flags_ignore(ULong kind, Int offset)
{
    (void)kind, (void)offset;
    return False;
}

Bool arch_is_plain_jump(Addr address)
{
    return instruction_is(address, B);
}

Bool arch_is_speculation_trap(Addr address)
{
    (void)address;
    return False;
}

/* gcc's thunks for one function share a barrier, which follows the last of them. */
static Bool is_barred(Addr address)
{
    while (skip(&address, MOVE_TO_X16) && skip(&address, BR_X16))
        continue;
    return instruction_is(address, BARRIER);
}

/* -mharden-sls makes each indirect call through one. A function that is only a tail call through a
 * pointer has the same code, and so the name decides. */
Bool arch_is_thunk(Addr address, const HChar *symbol)
{
    return skip(&address, MOVE_TO_X16) && skip(&address, BR_X16) && is_barred(address) &&
           (!symbol || VG_(strstr)(symbol, "_slsblr_thunk_") ||
            VG_(strstr)(symbol, "__call_indirect_"));
}

UInt arch_veneer_size(Addr address)
{
    Addr end = address;
    Bool has_target = False;
    if (skip(&end, ADRP_X16))
        has_target = skip(&end, ADD_CONSTANT_TO_X16);
    else if (skip(&end, LOAD_LITERAL_TO_X16))
        has_target = !skip(&end, ADR_X17) || skip(&end, ADD_X17_TO_X16);
    return has_target && skip(&end, BR_X16) ? end - address : 0;
}

PureStub arch_pure_stub_at(Addr address)
{
    (void)address;
    return (PureStub){0};
}

UInt arch_stub_instructions(Addr address)
{
    Addr end = address;
    skip(&end, BTI_C);
    const Bool has_target =
        skip(&end, ADRP_X16) && skip(&end, LOAD_X17_FROM_X16) && skip(&end, ADD_CONSTANT_TO_X16);
    skip(&end, AUTHENTICATE_X17);
    const Bool is_plt_entry = has_target && skip(&end, BR_X17);
    return (is_plt_entry ? end - address : arch_veneer_size(address)) / INSTRUCTION_SIZE;
}

/* 0 unless there is a plain branch at `address`. */
static Addr branch_target(Addr address)
{
    enum { OPCODE_BITS = 6 };
    const Word instructions = (Int)(instruction_at(address) << OPCODE_BITS) >> OPCODE_BITS;
    return instruction_is(address, B) ? address + instructions * INSTRUCTION_SIZE : 0;
}

/* For erratum 843419 of the Cortex-A53, a linker moves a load or a store out of its function. */
UInt arch_patch_size(Addr address)
{
    const Addr back =
        instruction_is(address, LOAD_OR_STORE) ? branch_target(address + INSTRUCTION_SIZE) : 0;
    return back && branch_target(back - INSTRUCTION_SIZE) == address ? 2 * INSTRUCTION_SIZE : 0;
}

/* Mapping symbols, such as $x and $d.1, mark where code and data begin. */
Bool arch_is_marker_symbol(const HChar *name)
{
    return name[0] == '$' && (name[1] == 'x' || name[1] == 'd') && (!name[2] || name[2] == '.');
}

Repetition arch_repetition_at(Addr address, UInt length)
{
    (void)address, (void)length;
    return (Repetition){0};
}

void arch_begin_signal_handler(ThreadId id)
{
    (void)id;
}
