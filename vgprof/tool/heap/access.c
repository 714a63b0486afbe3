#include "tool/heap/access.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_tooliface.h>

#include "tool/base/feature.h"
#include "tool/base/limit.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"
#include "tool/calls/flow.h"
#include "tool/core/memory.h"
#include "tool/core/translations.h"
#include "tool/heap/shadow.h"

typedef struct {
    Addr end;
    ULong read;
    ULong written;
    Addr start; /* in a spare one, the next */
} Use;

enum { USE_LIMIT = 1 << 30, PATH_LIMIT = 4096, LOG_LENGTH = 1024 };

Bool access_is_counted;

AccessLog access_log;

static AccessLogEntry *log_entries;
static Bool counts_stacks;
static Vector exemptions; /* const HChar * */
static Vector uses;       /* Use, by id */
static UseId spare_use;

static Use *use_numbered(UseId id)
{
    return VECTOR_AT(&uses, Use, id);
}

/* ---- Blocks ---- */

UseId access_open(Addr address, SizeT size, Bool is_carved)
{
    if (!access_is_counted || !size || (address | (address + size)) >> SHADOW_ADDRESS_BITS)
        return 0;
    access_read_log();
    UseId id = spare_use;
    if (id)
        spare_use = use_numbered(id)->start;
    else if ((id = uses.count) == limit_lowered(USE_LIMIT))
        limit_reached("live blocks with --access=yes", id);
    *VECTOR_REACH(&uses, Use, id) = (Use){.start = address, .end = address + size};
    shadow_claim(address, address + size, id);
    if (is_carved)
        shadow_touched(address, address + size, SHADOW_CLEAR);
    return id;
}

UseId access_find(Addr address)
{
    const UseId id = access_is_counted ? shadow_owner(address) : 0;
    return id && use_numbered(id)->start == address ? id : 0;
}

static Usage measure(UseId id, ShadowChange change)
{
    if (!id)
        return (Usage){0};
    access_read_log();
    const Use *const use = use_numbered(id);
    const SizeT touched = shadow_touched(use->start, use->end, change);
    return (Usage){use->read, use->written, use->end - use->start - touched, !touched};
}

Usage access_usage(UseId use)
{
    return measure(use, SHADOW_KEEP);
}

Usage access_close(UseId use, UseId lender)
{
    const Usage usage = measure(use, lender ? SHADOW_SET : SHADOW_CLEAR);
    if (use) {
        shadow_yield(use_numbered(use)->start, use_numbered(use)->end, use, lender);
        *use_numbered(use) = (Use){.start = spare_use};
        spare_use = use;
    }
    return usage;
}

void access_restore(UseId use, const Usage *usage)
{
    if (!use)
        return;
    Use *const restored = use_numbered(use);
    restored->read = usage->read;
    restored->written = usage->written;
    shadow_touched(restored->start, restored->end - usage->untouched, SHADOW_SET);
}

/* Touched bytes stay so. */
static void zero(void)
{
    access_read_log();
    for (UseId id = 1; id < uses.count; id++)
        use_numbered(id)->read = use_numbered(id)->written = 0;
}

/* ---- Accesses ---- */

static Use *use_around(Addr address)
{
    Use *const use = access_is_counted ? use_numbered(shadow_owner(address)) : NULL;
    return use && address < use->end ? use : NULL;
}

static inline void count(Addr address, SizeT size, Bool is_write)
{
    Use *const use = use_around(address);
    if (!use)
        return;
    const SizeT inside = VG_MIN(size, use->end - address);
    *(is_write ? &use->written : &use->read) += inside & instruction_clock.mask;
    shadow_touch(address, inside);
}

void access_read(Addr address, SizeT size)
{
    count(address, size, False);
}

void access_write(Addr address, SizeT size)
{
    count(address, size, True);
}

void access_read_log(void)
{
    const AccessLogEntry *const end = access_log.next;
    access_log.next = log_entries;
    for (const AccessLogEntry *entry = log_entries; entry < end; entry++)
        count(entry->address, entry->size % ACCESS_IS_WRITE, entry->size >= ACCESS_IS_WRITE);
}

static void note_stack(Addr sp)
{
    if (counts_stacks || !(use_around(sp) || use_around(sp - 1)))
        return;
    counts_stacks = True;
    core_discard_all_translations();
}

Bool access_counts_stacks(void)
{
    return counts_stacks;
}

void access_exempt(const HChar *pattern)
{
    *VECTOR_REACH(&exemptions, const HChar *, exemptions.count) = pattern;
}

Bool access_is_exempt(const HChar *symbol)
{
    for (UInt i = 0; symbol && i < exemptions.count; i++)
        if (VG_(string_match)(*VECTOR_AT(&exemptions, const HChar *, i), symbol))
            return True;
    return False;
}

static void before_kernel_reads(CorePart part, ThreadId id, const HChar *what, Addr address,
                                SizeT size)
{
    (void)id, (void)what;
    if (part == Vg_CoreSysCall)
        access_read(address, size);
}

static void before_kernel_reads_text(CorePart part, ThreadId id, const HChar *what, Addr address)
{
    HChar text[PATH_LIMIT];
    if (!use_around(address))
        return;
    const SizeT readable = core_copy_text(text, address, sizeof text);
    before_kernel_reads(part, id, what, address,
                        VG_MIN(VG_(strnlen)(text, readable) + 1, readable));
}

static void after_kernel_writes(CorePart part, ThreadId id, Addr address, SizeT size)
{
    (void)id;
    if (part == Vg_CoreSysCall)
        access_write(address, size);
}

void access_init(void)
{
    static const Feature feature = {.zero = zero};
    feature_register(&feature);
    flow_call_at_new_stacks(note_stack);
    access_is_counted = True;
    log_entries = core_map_pages((LOG_LENGTH + ACCESS_LOG_SLACK) * sizeof *log_entries);
    access_log = (AccessLog){log_entries, log_entries + LOG_LENGTH};
    shadow_init();
    VECTOR_REACH(&uses, Use, 0);
    VG_(track_pre_mem_read)(before_kernel_reads);
    VG_(track_pre_mem_read_asciiz)(before_kernel_reads_text);
    VG_(track_post_mem_write)(after_kernel_writes);
}
