/* The registers and the calling convention of amd64. See arch.h. */
#ifndef VGPROF_TOOL_ARCH_AMD64_MACHINE_H
#define VGPROF_TOOL_ARCH_AMD64_MACHINE_H

#include <pub_tool_basics.h>

#include <libvex_guest_amd64.h>

typedef VexGuestAMD64State Registers;

enum {
    ARCH_SP = offsetof(Registers, guest_RSP),
    ARCH_FP = offsetof(Registers, guest_RBP),
    ARCH_IP = offsetof(Registers, guest_RIP),
    ARCH_FLAGS_KIND = offsetof(Registers, guest_CC_OP),
    ARCH_FIRST_ARGUMENT = offsetof(Registers, guest_RDI),
    ARCH_RESULT_BUFFER = offsetof(Registers, guest_RDI),
    ARCH_THREAD_POINTER = offsetof(Registers, guest_FS_CONST),
    ARCH_DTV_OFFSET = 8,
    ARCH_GENERAL = offsetof(Registers, guest_RAX),
    ARCH_GENERAL_COUNT = 16,
    ARCH_PRESERVED = 0xF038, /* rbx, rsp, rbp, and r12 to r15 */
    ARCH_CALL_PUSHES = 8,
    ARCH_REQUEST_LENGTH = 3,
    ARCH_RELAYS_CALLS = False,
};

static inline UWord arch_argument(const Registers *registers, UInt number)
{
    static const UChar offsets[] = {
        offsetof(Registers, guest_RDI), offsetof(Registers, guest_RSI),
        offsetof(Registers, guest_RDX), offsetof(Registers, guest_RCX),
        offsetof(Registers, guest_R8),  offsetof(Registers, guest_R9),
    };
    return *(const UWord *)((const UChar *)registers + offsets[number - 1]);
}

static inline UInt arch_dwarf_number(UInt general)
{
    static const UChar of_first[] = {0, 2, 1, 3, 7, 6, 4, 5};
    return general < sizeof of_first ? of_first[general] : general;
}

static inline UWord arch_result(const Registers *registers)
{
    return registers->guest_RAX;
}

/* The RecordCache that callgrind simulates where the processor tells of none. */
#define ARCH_ASSUMED_FIRST_CACHE                                                                   \
    {                                                                                              \
        64 << 10, 2, 64                                                                            \
    }

#endif
