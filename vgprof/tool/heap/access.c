#include "tool/heap/access.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_options.h>
#include <pub_tool_tooliface.h>

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/limit.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"
#include "tool/calls/flow.h"
#include "tool/core/memory.h"
#include "tool/core/translations.h"
#include "tool/heap/access_tally.h"
#include "tool/heap/origin.h"
#include "tool/heap/small_use.h"
#include "tool/heap/static_memory.h"

typedef struct {
    AccessBytes bytes;
    /* With HAS_LENT once another block has been opened inside it, so that no group seems to fit. */
    Word signed_end;
    Addr start : 56;        /* in a spare one, the next */
    Addr hidden_prefix : 8; /* see access_skip_prefix: 1 more than the logarithm of its size */
} Use;

enum { USE_LIMIT = 1 << 30, PATH_LIMIT = 4096, LOG_LENGTH = 1024 };

#define HAS_LENT (1UL << 63)

Bool access_is_counted;

AccessLog access_log;

static union {
    PlainLogEntry plain[LOG_LENGTH + ACCESS_LOG_SLACK];
    DetailedLogEntry detailed[LOG_LENGTH + ACCESS_LOG_SLACK];
} log_entries;
static Bool counts_stacks;
static Vector uses; /* Use, by id */
static Vector data; /* Datum, by the same id, if the log is detailed */
static UseId spare_use;
static UInt block_count;
static Addr highest_end; /* of any block so far */

static Use *use_numbered(UseId id)
{
    return VECTOR_AT(&uses, Use, id);
}

/* ---- Blocks ---- */

static Addr end_of(const Use *use)
{
    return use->signed_end & ~HAS_LENT;
}

static Use *use_around(Addr address)
{
    Use *const use = access_is_counted ? use_numbered(shadow_owner(address)) : NULL;
    return use && address < end_of(use) ? use : NULL;
}

static void claim(Addr start, Addr end, UseId id)
{
    highest_end = VG_MAX(highest_end, end);
    shadow_claim(start, end, id);
}

static Addr first_byte_of(const Use *use)
{
    return use->start + (1UL << use->hidden_prefix >> 1);
}

/* A small block counts too, since it may need an id at any time. */
static void count_opening(void)
{
    if (++block_count == limit_lowered(USE_LIMIT))
        limit_reached("live blocks with --access=yes", block_count);
}

static UseId add_use(Addr start, SizeT size, AccessBytes bytes)
{
    const UseId id = spare_use ? spare_use : uses.count;
    if (spare_use)
        spare_use = use_numbered(id)->start;
    *VECTOR_REACH(&uses, Use, id) = (Use){bytes, (Word)(start + size), start, 0};
    claim(start, start + size, id);
    return id;
}

OUT_OF_LINE static void take_over_small_use(Addr address)
{
    const SmallUse small = small_use_measure(small_use_start(address), True);
    add_use(small.start, small.size, (AccessBytes){small.read, small.written});
}

static Bool is_countable(Addr address, SizeT size)
{
    return access_is_counted && size && !((address | (address + size)) >> SHADOW_ADDRESS_BITS);
}

OUT_OF_LINE FLATTENED UseId access_open(Addr address, HeapBlock block, Bool is_carved)
{
    const SizeT size = block.size;
    if (!is_countable(address, size))
        return 0;
    access_read_log();
    count_opening();
    Use *const around = use_around(address);
    if (UNLIKELY(around))
        around->signed_end |= HAS_LENT;
    const UseId id = add_use(address, size, (AccessBytes){0});
    if (access_log.is_detailed)
        *VECTOR_REACH(&data, Datum, id) =
            (Datum){address, size, block_origin(&block), RECORD_IN_BLOCK, origin_size_class(size)};
    if (is_carved)
        shadow_touched(address, address + size, SHADOW_CLEAR);
    return id;
}

OUT_OF_LINE FLATTENED void access_open_plain(Addr address, HeapBlock block)
{
    access_read_log();
    if (access_log.is_detailed || !is_countable(address, block.size) ||
        !small_use_open(address, block.size)) {
        access_open(address, block, False);
        return;
    }
    count_opening();
    highest_end = VG_MAX(highest_end, address + block.size);
}

static Usage usage_of(AccessBytes bytes, Addr start, Addr end, ShadowChange change)
{
    const SizeT touched = shadow_touched(start, end, change);
    return (Usage){bytes[False], bytes[True], end - start - touched, !touched};
}

static Bool measure_if_small(Addr address, Bool closes, Usage *usage)
{
    access_read_log();
    if (!address || small_use_start(address) != address)
        return False;
    const SmallUse small = small_use_measure(address, closes);
    *usage = usage_of((AccessBytes){small.read, small.written}, address, address + small.size,
                      closes ? SHADOW_CLEAR : SHADOW_KEEP);
    block_count -= closes;
    return True;
}

UseId access_find(Addr address)
{
    const UseId id = access_is_counted ? shadow_owner(address) : 0;
    return id && use_numbered(id)->start == address ? id : 0;
}

void access_skip_prefix(Addr address, SizeT prefix, Bool is_hidden)
{
    const UseId id = access_find(address);
    if (!id || !prefix)
        return;
    Use *const use = use_numbered(id);
    if (is_hidden) {
        const Addr end = end_of(use);
        use->signed_end += (Word)prefix;
        use->hidden_prefix = 1 + __builtin_ctzl(prefix);
        shadow_yield(address, end, id, 0);
        claim(address, end + prefix, id);
    }
    if (access_log.is_detailed && address + prefix < end_of(use)) {
        Datum *const datum = VECTOR_AT(&data, Datum, id);
        datum->start += prefix;
        /* The runtimes that ask for the prefix themselves add a byte after the array. */
        datum->size -= is_hidden ? 0 : prefix + datum->size % 2;
    }
}

SizeT access_find_prefix(Addr address)
{
    const UseId id = access_log.is_detailed ? access_find(address) : 0;
    return id ? VECTOR_AT(&data, Datum, id)->start - address : 0;
}

static Usage measure(UseId id, ShadowChange change)
{
    if (!id)
        return (Usage){0};
    access_read_log();
    const Use *const use = use_numbered(id);
    const Addr start = first_byte_of(use);
    if (start != use->start)
        shadow_touched(use->start, start, change);
    return usage_of(use->bytes, start, end_of(use), change);
}

Usage access_usage(UseId use)
{
    return measure(use, SHADOW_KEEP);
}

OUT_OF_LINE Usage access_usage_at(Addr address)
{
    Usage usage;
    return measure_if_small(address, False, &usage) ? usage : access_usage(access_find(address));
}

OUT_OF_LINE FLATTENED Usage access_close_at(Addr address)
{
    Usage usage;
    return measure_if_small(address, True, &usage) ? usage : access_close(access_find(address), 0);
}

FLATTENED Usage access_close(UseId use, UseId lender)
{
    const Usage usage = measure(use, lender ? SHADOW_SET : SHADOW_CLEAR);
    if (lender)
        use_numbered(lender)->signed_end |= HAS_LENT;
    if (use) {
        shadow_yield(use_numbered(use)->start, end_of(use_numbered(use)), use, lender);
        *use_numbered(use) = (Use){.start = spare_use};
        spare_use = use;
        block_count--;
    }
    return usage;
}

void access_restore(UseId use, const Usage *usage)
{
    if (!use)
        return;
    Use *const restored = use_numbered(use);
    restored->bytes[False] = usage->read;
    restored->bytes[True] = usage->written;
    shadow_touched(restored->start, end_of(restored) - usage->untouched, SHADOW_SET);
}

/* Touched bytes stay so. */
static void zero(void)
{
    access_read_log();
    shadow_resolve_notes();
    for (UseId id = 1; id < uses.count; id++)
        use_numbered(id)->bytes[False] = use_numbered(id)->bytes[True] = 0;
}

/* ---- Accesses ---- */

static inline void count_in(Use *use, Addr address, SizeT size, Bool is_write, ULong clock_mask)
{
    const SizeT inside = VG_MIN(size, end_of(use) - address);
    use->bytes[is_write] += inside & clock_mask;
    shadow_touch(address, inside);
}

static Bool count_in_note(UInt *note, Addr address, SizeT size, Bool is_write)
{
    const SizeT inside = VG_MIN(size, (SizeT)VG_MAX(small_use_room(*note, address), 0));
    const SizeT counted = inside & instruction_clock.mask;
    if (!small_use_add(note,
                       is_write ? small_use_amount(0, counted) : small_use_amount(counted, 0)))
        return False;
    shadow_touch(address, inside);
    return True;
}

static void count(Addr address, SizeT size, Bool is_write)
{
    UInt *const note = access_is_counted ? shadow_note_at(address) : NULL;
    if (note && count_in_note(note, address, size, is_write))
        return;
    Use *const use = use_around(address);
    if (use)
        count_in(use, address, size, is_write, instruction_clock.mask);
}

void access_read(Addr address, SizeT size)
{
    count(address, size, False);
}

void access_write(Addr address, SizeT size)
{
    count(address, size, True);
}

static void count_detailed(const DetailedLogEntry *entry)
{
    const Addr address = entry->address;
    const UInt flags = entry->size_and_flags;
    Use *const use = flags & ACCESS_IS_ON_STACK ? NULL : use_around(address);
    if (use && !(flags & ACCESS_IS_SCAN))
        count_in(use, address, flags & ACCESS_SIZE_MASK, (flags & ACCESS_WRITES) != 0,
                 instruction_clock.mask);
    const Datum *const block = use ? VECTOR_AT(&data, Datum, use - use_numbered(0)) : NULL;
    if (flags && clock_is_counting())
        access_tally_add(entry, block && address >= block->start ? block : NULL);
}

OUT_OF_LINE FLATTENED static void read_detailed_log(const DetailedLogEntry *end)
{
    for (const DetailedLogEntry *entry = log_entries.detailed; entry != end; entry++)
        count_detailed(entry);
}

OUT_OF_LINE FLATTENED static void count_each(const PlainLogEntry *entry)
{
    for (ShapeRef rest = entry->shape; rest; rest = access_shape_at(rest)->rest) {
        const ShapeMember member = access_shape_at(rest)->last;
        count(entry->address + member.offset, member.size, member.is_write);
    }
}

/* Counts a group all at once if it lies in one block, and says whether it has been dealt with. */
static Bool count_group(const AccessShape *shape, Addr start, ULong clock_mask)
{
    const ShadowView view = shadow_view(start);
    switch (view.kind) {
    case SHADOW_HAS_NOTE:
        if (UNLIKELY((Word)shape->extent > small_use_room(*view.note, start) ||
                     !small_use_add(view.note, shape->amount & clock_mask)))
            return False;
        break;
    case SHADOW_HAS_OWNER: {
        Use *const use = use_numbered(view.owner);
        if (UNLIKELY((Word)(start + shape->extent) > use->signed_end))
            return False;
        use->bytes += shape->bytes & clock_mask;
        break;
    }
    case SHADOW_BEGINS_EMPTY:
        return !shape->rest;
    case SHADOW_IS_EMPTY:
        return True;
    case SHADOW_IS_UNCLEAR:
        return False;
    }
    shadow_touch_group(view.marks, start, shape->covered);
    return True;
}

/* This is most of the time that --access=yes takes. */
OUT_OF_LINE FLATTENED static void read_plain_log(const PlainLogEntry *end)
{
    const Addr out_of_reach = highest_end + SHADOW_GROUP_WIDTH; /* as the main stack is */
    const ULong clock_mask = instruction_clock.mask;
    for (const PlainLogEntry *entry = log_entries.plain; entry != end; entry++) {
        if (entry->address >= out_of_reach)
            continue;
        const AccessShape *const shape = access_shape_at(entry->shape);
        if (UNLIKELY(!count_group(shape, entry->address + shape->lowest, clock_mask)))
            count_each(entry);
    }
}

OUT_OF_LINE void access_read_log(void)
{
    const void *const end = access_log.next;
    access_log.next = &log_entries;
    if (end == &log_entries)
        return;
    if (access_log.is_detailed)
        read_detailed_log(end);
    else
        read_plain_log(end);
}

static void note_stack(Addr sp)
{
    const Bool is_in_block = use_around(sp) || use_around(sp - 1);
    if (!is_in_block && access_log.is_detailed)
        static_memory_add_stack(sp);
    if (counts_stacks || !is_in_block)
        return;
    counts_stacks = True;
    core_discard_all_translations();
}

Bool access_counts_stacks(void)
{
    return counts_stacks;
}

/* ---- The kernel's accesses ---- */

static void count_for_kernel(Addr address, SizeT size, UInt flags)
{
    if (!access_log.is_detailed) {
        count(address, size, flags != 0);
        return;
    }
    const Use *const use = use_around(address);
    const Addr end =
        use ? VG_MIN(address + size, end_of(use)) : address + VG_MIN(size, ACCESS_SIZE_MASK);
    for (; address < end; address += ACCESS_SIZE_MASK)
        count_detailed(&(DetailedLogEntry){address, VG_MIN(end - address, ACCESS_SIZE_MASK) | flags,
                                           node_ref(tree_running()), NULL});
}

static void before_kernel_reads(CorePart part, ThreadId id, const HChar *what, Addr address,
                                SizeT size)
{
    (void)id, (void)what;
    if (part == Vg_CoreSysCall)
        count_for_kernel(address, size, 0);
}

static void before_kernel_reads_text(CorePart part, ThreadId id, const HChar *what, Addr address)
{
    HChar text[PATH_LIMIT];
    if (!access_log.is_detailed && !use_around(address))
        return;
    const SizeT readable = core_copy_text(text, address, sizeof text);
    before_kernel_reads(part, id, what, address,
                        VG_MIN(VG_(strnlen)(text, readable) + 1, readable));
}

static void after_kernel_writes(CorePart part, ThreadId id, Addr address, SizeT size)
{
    (void)id;
    if (part == Vg_CoreSysCall)
        count_for_kernel(address, size, ACCESS_WRITES);
}

void access_init(Bool is_by_data)
{
    static const Feature feature = {.zero = zero};
    feature_register(&feature);
    flow_call_at_new_stacks(note_stack);
    access_is_counted = True;
    const void *const full = is_by_data ? (const void *)&log_entries.detailed[LOG_LENGTH]
                                        : &log_entries.plain[LOG_LENGTH];
    access_log = (AccessLog){&log_entries, full, is_by_data};
    access_shape_init();
    if (is_by_data)
        access_tally_init(access_read_log);
    shadow_init(take_over_small_use);
    VECTOR_REACH(&uses, Use, 0);
    VG_(track_pre_mem_read)(before_kernel_reads);
    VG_(track_pre_mem_read_asciiz)(before_kernel_reads_text);
    VG_(track_post_mem_write)(after_kernel_writes);
}
