/* The registers and the calling convention of arm64. See arch.h. */
#ifndef VGPROF_TOOL_ARCH_ARM64_MACHINE_H
#define VGPROF_TOOL_ARCH_ARM64_MACHINE_H

#include <pub_tool_basics.h>

#include <libvex_guest_arm64.h>

typedef VexGuestARM64State Registers;

enum {
    ARCH_SP = offsetof(Registers, guest_XSP),
    ARCH_FP = offsetof(Registers, guest_X29),
    ARCH_IP = offsetof(Registers, guest_PC),
    ARCH_FLAGS_KIND = offsetof(Registers, guest_CC_OP),
    ARCH_FIRST_ARGUMENT = offsetof(Registers, guest_X0),
    ARCH_RESULT_BUFFER = offsetof(Registers, guest_X8),
    ARCH_THREAD_POINTER = offsetof(Registers, guest_TPIDR_EL0),
    ARCH_DTV_OFFSET = 0,
    ARCH_GENERAL = offsetof(Registers, guest_X0),
    ARCH_GENERAL_COUNT = 31,
    ARCH_PRESERVED = 0x3FF80000, /* x19 to x29 */
    ARCH_CALL_PUSHES = 0,
    ARCH_REQUEST_LENGTH = 4,
    ARCH_RELAYS_CALLS = True,
};

static inline UWord arch_argument(const Registers *registers, UInt number)
{
    const UChar *const first = (const UChar *)registers + ARCH_FIRST_ARGUMENT;
    return ((const UWord *)first)[number - 1];
}

static inline UInt arch_dwarf_number(UInt general)
{
    return general;
}

static inline UWord arch_result(const Registers *registers)
{
    return registers->guest_X0;
}

/* The RecordCache that callgrind simulates where the processor tells of none. */
#define ARCH_ASSUMED_FIRST_CACHE                                                                   \
    {                                                                                              \
        16 << 10, 4, 64                                                                            \
    }

#endif
