/* What the symbols that an object defines show about its allocator. These are `shows` and `needs`
 * of a Hook, beside RecordProcessFlag. */
#ifndef VGPROF_TOOL_ALLOCATOR_FLAGS_H
#define VGPROF_TOOL_ALLOCATOR_FLAGS_H

#include "tool/code/hook.h"

enum {
    HAS_MALLOC = HOOK_PRIVATE_FLAG << 0,
    HAS_LOCAL_MALLOC = HOOK_PRIVATE_FLAG << 1,
    HAS_LOCAL_FREE = HOOK_PRIVATE_FLAG << 2,
    HAS_SN_MALLOC = HOOK_PRIVATE_FLAG << 3,
    HAS_SN_FREE = HOOK_PRIVATE_FLAG << 4,
    /* It is one of those below, which share some extensions, and never cut up a block of libc's. */
    IS_REPLACEMENT = HOOK_PRIVATE_FLAG << 5,
    IS_JEMALLOC = HOOK_PRIVATE_FLAG << 6 | IS_REPLACEMENT,
    IS_TCMALLOC = HOOK_PRIVATE_FLAG << 7 | IS_REPLACEMENT,
    IS_MIMALLOC = HOOK_PRIVATE_FLAG << 8 | IS_REPLACEMENT,
    IS_SNMALLOC = HOOK_PRIVATE_FLAG << 9 | IS_REPLACEMENT,
    HAS_WCHAR_T = HOOK_PRIVATE_FLAG << 10, /* a mimalloc whose wide characters are not 16 bits */
    IS_BOEHM = HOOK_PRIVATE_FLAG << 14,    /* it is Boehm's collector */
};

#endif
