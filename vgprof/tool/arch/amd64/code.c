#include "tool/arch/arch.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>

#define ENDBR64 "\xF3\x0F\x1E\xFA"
#define BND_PREFIX "\xF2"
#define CALL_RELATIVE "\xE8"
#define JUMP_THROUGH_RELATIVE_POINTER "\xFF\x25"
#define PAUSE_LFENCE "\xF3\x90\x0F\xAE\xE8"

typedef Int Displacement __attribute__((aligned(1)));

enum { DISPLACEMENT_SIZE = sizeof(Displacement) };

/* Steps over the given bytes if the code has them there. */
static Bool skip(Addr *address, const HChar *bytes)
{
    const SizeT size = VG_(strlen)(bytes);
    if (!VG_(am_is_valid_for_client)(*address, size, VKI_PROT_READ) ||
        VG_(memcmp)((const void *)*address, bytes, size) != 0)
        return False;
    *address += size;
    return True;
}

Bool arch_is_plain_jump(Addr address)
{
    (void)address;
    return False;
}

Bool arch_is_speculation_trap(Addr address)
{
    return skip(&address, PAUSE_LFENCE);
}

Bool arch_is_thunk(Addr address, const HChar *symbol)
{
    (void)symbol;
    skip(&address, ENDBR64);
    return skip(&address, CALL_RELATIVE) && arch_is_speculation_trap(address + DISPLACEMENT_SIZE);
}

PureStub arch_pure_stub_at(Addr address)
{
    skip(&address, ENDBR64);
    const Addr jump = address;
    skip(&address, BND_PREFIX);
    if (!skip(&address, JUMP_THROUGH_RELATIVE_POINTER) ||
        !VG_(am_is_valid_for_client)(address, DISPLACEMENT_SIZE, VKI_PROT_READ))
        return (PureStub){0};
    const Addr end = address + DISPLACEMENT_SIZE;
    return (PureStub){end + *(const Displacement *)address, jump, end - jump};
}

UInt arch_stub_instructions(Addr address)
{
    const PureStub stub = arch_pure_stub_at(address);
    return stub.pointer ? 1 + (stub.jump != address) : 0;
}

UInt arch_veneer_size(Addr address)
{
    (void)address;
    return 0;
}

UInt arch_patch_size(Addr address)
{
    (void)address;
    return 0;
}

Bool arch_is_marker_symbol(const HChar *name)
{
    (void)name;
    return False;
}
