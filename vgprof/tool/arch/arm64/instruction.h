/* Reads the program's instructions, each of which is one 32-bit word. */
#ifndef VGPROF_TOOL_ARCH_ARM64_INSTRUCTION_H
#define VGPROF_TOOL_ARCH_ARM64_INSTRUCTION_H

#include <pub_tool_basics.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

enum { INSTRUCTION_SIZE = 4 };

/* 0, which is no instruction, where there is no code. */
static inline UInt instruction_at(Addr address)
{
    const Bool is_there = address % INSTRUCTION_SIZE == 0 &&
                          VG_(am_is_valid_for_client)(address, INSTRUCTION_SIZE, VKI_PROT_READ);
    return is_there ? *(const UInt *)address : 0;
}

/* The instructions that have `bits` under `mask`. */
typedef struct {
    UInt bits;
    UInt mask;
} Encoding;

static inline Bool instruction_is(Addr address, Encoding encoding)
{
    return (instruction_at(address) & encoding.mask) == encoding.bits;
}

#endif
