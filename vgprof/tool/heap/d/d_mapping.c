#include "tool/heap/d/d_mapping.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>

#include "tool/code/hook.h"

enum { SMALLEST_POOL = 1 << 20 };

/* The core keeps out of this range and the kernel maps above or below it. Code stays low, where
 * translations are shorter. */
#define RANGE_START 0x580000000000UL
#define RANGE_END 0x600000000000UL

static Bool may_be_pool(Addr hint, SizeT size, UWord protection, UWord flags)
{
    return !hint && size >= SMALLEST_POOL && size <= RANGE_END - RANGE_START &&
           protection == (VKI_PROT_READ | VKI_PROT_WRITE) &&
           flags == (VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS);
}

/* Takes the highest gap, as Linux does, since the collector fills its pools in order of address. */
Addr d_mapping_place(const UWord *arguments)
{
    if (!(hook_shown_flags() & (RECORD_SAW_GC | RECORD_SAW_D)) ||
        !may_be_pool(arguments[0], arguments[1], (UInt)arguments[2], (UInt)arguments[3]))
        return 0;
    const SizeT size = VG_PGROUNDUP(arguments[1]);
    for (Addr end = RANGE_END; end >= RANGE_START + size;) {
        const NSegment *const segment = VG_(am_find_nsegment)(end - 1);
        if (!segment)
            return 0;
        if (segment->kind == SkResvn && end - segment->start >= size)
            return end - size;
        end = segment->start;
    }
    return 0;
}
