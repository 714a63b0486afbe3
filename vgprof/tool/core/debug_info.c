#include "tool/core/debug_info.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_execontext.h>
#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>

#include "tool/core/wrap.h"

WRAP("vgPlain_", ULong, di_notify_mmap, (Addr, Bool, Int));
WRAP("vgPlain_", const NSegment *, am_find_nsegment, (Addr));
WRAP("vgPlain_", void, get_and_pp_StackTrace, (ThreadId, UInt));
WRAP("vgPlain_", Bool, get_filename_linenum,
     (DiEpoch, Addr, const HChar **, const HChar **, UInt *));
WRAP("vgPlain_", ExeContext *, record_ExeContext, (ThreadId, Word));
WRAP("vgPlain_", ExeContext *, record_depth_1_ExeContext, (ThreadId, Word));

static Bool reads_symbols;
static VgHashTable *writable_mappings;

/* The core can read an object only if it sees its data as first mapped, before the loader made part
 * of that read-only. So the writable mappings are kept, and shown to it when it needs them. */
typedef struct {
    VgHashNode link; /* keyed by the start */
    NSegment segment;
} WritableMapping;

static const NSegment *shown_again;

const NSegment *wrapped_am_find_nsegment(Addr address)
{
    return shown_again && address == shown_again->start ? shown_again
                                                        : real_am_find_nsegment(address);
}

static void keep_writable_mapping(NSegment segment)
{
    if (!writable_mappings)
        writable_mappings = VG_(HT_construct)("vgprof.core");
    WritableMapping *mapping = VG_(HT_lookup)(writable_mappings, segment.start);
    if (!mapping) {
        mapping = VG_(malloc)("vgprof.core", sizeof *mapping);
        mapping->link.key = segment.start;
        VG_(HT_add_node)(writable_mappings, mapping);
    }
    mapping->segment = segment;
}

ULong wrapped_di_notify_mmap(Addr start, Bool allow_tool, Int fd)
{
    if (reads_symbols || VG_(clo_verbosity) > 1)
        return real_di_notify_mmap(start, allow_tool, fd);
    const NSegment *const found = real_am_find_nsegment(start);
    if (found && found->kind == SkFileC && found->hasW)
        keep_writable_mapping(*found);
    return 0;
}

void core_read_symbols(void)
{
    if (reads_symbols || VG_(clo_verbosity) > 1)
        return;
    reads_symbols = True;
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkFileC, &count);
    for (Int i = 0; i < count; i++) {
        const WritableMapping *const kept =
            writable_mappings ? VG_(HT_lookup)(writable_mappings, starts[i]) : NULL;
        const Bool is_same = kept && kept->segment.fnIdx == real_am_find_nsegment(starts[i])->fnIdx;
        shown_again = is_same ? &kept->segment : NULL;
        real_di_notify_mmap(starts[i], False, -1);
    }
    shown_again = NULL;
    VG_(free)(starts);
}

/* ---- Where the core needs symbols ---- */

void wrapped_get_and_pp_StackTrace(ThreadId tid, UInt depth)
{
    core_read_symbols();
    real_get_and_pp_StackTrace(tid, depth);
}

Bool wrapped_get_filename_linenum(DiEpoch epoch, Addr address, const HChar **file,
                                  const HChar **folder, UInt *line)
{
    /* Reading begins a new epoch. */
    const Bool is_current = epoch.n == VG_(current_DiEpoch)().n;
    core_read_symbols();
    return real_get_filename_linenum(is_current ? VG_(current_DiEpoch)() : epoch, address, file,
                                     folder, line);
}

ExeContext *wrapped_record_ExeContext(ThreadId tid, Word first_ip_delta)
{
    core_read_symbols();
    return real_record_ExeContext(tid, first_ip_delta);
}

/* The core's choice when the stack has overflowed. */
ExeContext *wrapped_record_depth_1_ExeContext(ThreadId tid, Word first_ip_delta)
{
    core_read_symbols();
    return real_record_depth_1_ExeContext(tid, first_ip_delta);
}
