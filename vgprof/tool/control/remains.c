#include "tool/control/remains.h"

#include <pub_tool_basics.h>

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/feature.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"

enum { LEAST_SIZE = 1 << 20 };

static Vector robust_lists; /* Addr, by the core's id of the thread */

static void note_robust_list(ThreadId id, UInt number, const UWord *arguments)
{
    if (number == __NR_set_robust_list)
        *VECTOR_REACH(&robust_lists, Addr, id) = arguments[0];
}

void remains_init(void)
{
    static const Feature feature = {.before_system_call = note_robust_list};
    feature_register(&feature);
}

/* When a thread ends, the kernel follows its list to tell other processes of each mutex on it. */
static Bool may_hold_robust_mutex(void)
{
    for (UInt i = 0; i < robust_lists.count; i++) {
        const Addr start = *VECTOR_AT(&robust_lists, Addr, i);
        const struct {
            Addr first;
            Word offset;
            Addr pending;
        } *const head = (const void *)start;
        if (start && core_can_read(start, sizeof *head) && (head->first != start || head->pending))
            return True;
    }
    return False;
}

void remains_free(void)
{
    if (may_hold_robust_mutex())
        return;
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkAnonC, &count);
    for (Int i = 0; i < count; i++) {
        const SizeT size = VG_(am_find_nsegment)(starts[i])->end + 1 - starts[i];
        if (size >= LEAST_SIZE)
            core_drop_pages(starts[i], size);
    }
    VG_(free)(starts);
}
