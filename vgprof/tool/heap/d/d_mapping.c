#include "tool/heap/d/d_mapping.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_vki.h>

#include "tool/code/hook.h"

enum { SMALLEST_POOL = 1 << 20 };

/* No kernel maps this high unless it is asked to. */
#define BEYOND_ALL_MAPPINGS (1UL << 52)

/* The size of the address space, which differs between machines. The highest mapping is the stack
 * that the kernel made, near its end. */
static SizeT address_space_size(void)
{
    return 2UL << (63 - __builtin_clzl(VG_(am_find_nsegment)(BEYOND_ALL_MAPPINGS)->start - 1));
}

static Bool may_be_pool(Addr hint, SizeT size, UWord protection, UWord flags)
{
    return !hint && size >= SMALLEST_POOL && protection == (VKI_PROT_READ | VKI_PROT_WRITE) &&
           flags == (VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS);
}

/* The core keeps out of the twelfth sixteenth of the address space, and the kernel maps above or
 * below it. Code stays low, where translations are shorter.
 *
 * Takes the highest gap there, as Linux does, since the collector fills its pools in order of
 * address. */
Addr d_mapping_place(const UWord *arguments)
{
    if (!(hook_shown_flags() & (RECORD_SAW_GC | RECORD_SAW_D)) ||
        !may_be_pool(arguments[0], arguments[1], (UInt)arguments[2], (UInt)arguments[3]))
        return 0;
    const SizeT sixteenth = address_space_size() / 16;
    if (arguments[1] > sixteenth)
        return 0;
    const SizeT size = VG_PGROUNDUP(arguments[1]);
    for (Addr end = 12 * sixteenth; end >= 11 * sixteenth + size;) {
        const NSegment *const segment = VG_(am_find_nsegment)(end - 1);
        if (!segment)
            return 0;
        if (segment->kind == SkResvn && end - segment->start >= size)
            return end - size;
        end = segment->start;
    }
    return 0;
}
