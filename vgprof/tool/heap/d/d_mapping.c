#include "tool/heap/d/d_mapping.h"

#include <pub_tool_vki.h>

#include "tool/code/hook.h"
#include "tool/core/memory.h"

enum { SMALLEST_POOL = 1 << 20 };

static Bool may_be_pool(Addr hint, SizeT size, UWord protection, UWord flags)
{
    return !hint && size >= SMALLEST_POOL && protection == (VKI_PROT_READ | VKI_PROT_WRITE) &&
           flags == (VKI_MAP_PRIVATE | VKI_MAP_ANONYMOUS);
}

/* Takes the highest gap, as Linux does, since the collector fills its pools in order of
 * address. */
Addr d_mapping_place(const UWord *arguments)
{
    if (!(hook_shown_flags() & (RECORD_SAW_GC | RECORD_SAW_D)) ||
        !may_be_pool(arguments[0], arguments[1], (UInt)arguments[2], (UInt)arguments[3]))
        return 0;
    return core_find_high_gap(arguments[1], CORE_HIGHEST_GAP);
}
