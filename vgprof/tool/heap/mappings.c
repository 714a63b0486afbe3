#include "tool/heap/mappings.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_basics.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/core/memory.h"
#include "tool/core/system.h"
#include "tool/heap/heap.h"
#include "tool/heap/mapper.h"

enum { LINUX_MAP_GROWSDOWN = 0x100, LINUX_MAP_STACK = 0x20000 };

/* What is left of one mapping. Ranges never overlap. */
typedef struct {
    Addr start;
    Addr end;
    Mapper *mapper; /* NULL while the range is only reserved */
    Bool is_stack;  /* by its flags */
    ULong peak;     /* the number of the first peak that it can be a part of */
    SizeT resident; /* as last measured */
} Range;

static OSet *ranges;
static Addr program_break;

static ULong mapped_bytes;
static ULong peak_bytes;
static ULong peak_number;
static Bool is_at_peak;       /* see leave_peak */
static Long allocator_growth; /* since the peak */
/* Its resident bytes are those of the ranges that have gone since. */
static RecordFootprint at_peak;

/* ---- Ranges ---- */

static Word compare_with_range(const void *key, const void *element)
{
    const Addr address = *(const Addr *)key;
    const Range *const range = element;
    return address < range->start ? -1 : address >= range->end;
}

static Range *first_within(Addr start, Addr end)
{
    VG_(OSetGen_ResetIterAt)(ranges, &start);
    Range *const range = start < end ? VG_(OSetGen_Next)(ranges) : NULL;
    return range && range->start < end ? range : NULL;
}

static Range *insert(Range range)
{
    Range *const added = VG_(OSetGen_AllocNode)(ranges, sizeof range);
    *added = range;
    VG_(OSetGen_Insert)(ranges, added);
    return added;
}

static void split_at(Addr address)
{
    Range *const range = VG_(OSetGen_Lookup)(ranges, &address);
    if (!range || range->start == address)
        return;
    Range rest = *range;
    rest.start = range->end = address;
    range->resident = rest.resident = 0;
    insert(rest);
}

/* Calls `visit` for the parts of ranges that are in [start, end). It may remove them. */
static void visit_ranges(Addr start, Addr end, void (*visit)(Range *range))
{
    split_at(start);
    split_at(end);
    for (Range *range; (range = first_within(start, end));) {
        start = range->end;
        visit(range);
    }
}

/* ---- The peak ---- */

static Bool was_at_peak(const Range *range)
{
    return range->mapper && range->peak <= peak_number;
}

static void reach_peak(void)
{
    peak_bytes = mapped_bytes;
    peak_number++;
    mapper_note_peak();
    is_at_peak = True;
    allocator_growth = 0;
    at_peak = (RecordFootprint){0};
    heap_settle();
    accounting_restart_high_water();
}

/* An allocator maps memory long before it hands it out. So for the heap, the peak lasts until the
 * allocators need more than they had at it. */
static void leave_peak(void)
{
    heap_settle();
    if (is_at_peak)
        at_peak.heap_bytes = accounting_high_water();
    is_at_peak = False;
}

static void charge(const Range *range, Long bytes)
{
    mapped_bytes += bytes;
    mapper_add(range->mapper, bytes);
    if (mapper_use(range->mapper) == RECORD_FOR_ALLOCATOR) {
        heap_settle();
        accounting_change_allocator_memory(bytes);
        allocator_growth += bytes;
        if (allocator_growth > 0)
            leave_peak();
    }
}

/* ---- Mapping and unmapping ---- */

static void open_range(Range *range)
{
    if (range->mapper)
        return;
    range->mapper = mapper_running(range->is_stack);
    range->peak = peak_number + 1;
    charge(range, (Long)(range->end - range->start));
    if (mapped_bytes > peak_bytes)
        reach_peak();
}

static void close_range(Range *range)
{
    if (range->mapper) {
        if (was_at_peak(range))
            at_peak.resident[mapper_use(range->mapper)] += range->resident;
        charge(range, -(Long)(range->end - range->start));
    }
    VG_(OSetGen_FreeNode)(ranges, VG_(OSetGen_Remove)(ranges, &range->start));
}

static void unmap(Addr start, SizeT size)
{
    visit_ranges(start, start + size, close_range);
}

static void map(Addr start, SizeT size, Bool is_accessible, Bool is_stack)
{
    unmap(start, size);
    Range *const range = insert((Range){.start = start, .end = start + size, .is_stack = is_stack});
    if (is_accessible)
        open_range(range);
}

static void remap(Addr old, SizeT old_size, Addr start, SizeT size)
{
    unmap(old, old_size);
    unmap(start, size);
    const NSegment *const segment = VG_(am_find_nsegment)(start);
    if (segment && segment->kind == SkAnonC)
        map(start, size, segment->hasR || segment->hasW || segment->hasX, False);
}

static void move_break(Addr address)
{
    if (program_break && address > program_break)
        map(program_break, address - program_break, True, False);
    else if (address < program_break)
        unmap(address, program_break - address);
    program_break = address;
}

/* ---- System calls ---- */

/* A seccomp filter may kill the program for the question. */
static void measure_if_at_peak(Range *range)
{
    if (was_at_peak(range) && (core_has_seccomp_filter() ||
                               !core_count_resident(range->start, range->end, &range->resident)))
        at_peak.is_resident_unknown = True;
}

static void measure_pages(Addr start, SizeT size)
{
    visit_ranges(start, start + VG_PGROUNDUP(size), measure_if_at_peak);
}

/* To measure all ranges at each new peak would take quadratic time, so each is measured once, just
 * before it may go. */
static void before_system_call(ThreadId id, UInt number, const UWord *arguments)
{
    (void)id;
    if (number == __NR_munmap || number == __NR_mremap ||
        (number == __NR_mmap && arguments[3] & VKI_MAP_FIXED))
        measure_pages(arguments[0], arguments[1]);
    if (number == __NR_mremap && arguments[3] & VKI_MREMAP_FIXED)
        measure_pages(arguments[4], arguments[2]);
    if (number == __NR_brk && arguments[0] && arguments[0] < program_break)
        visit_ranges(arguments[0], program_break, measure_if_at_peak);
}

/* Older programs get anonymous memory in this way. */
static Bool is_of_zero_device(Addr address)
{
    const NSegment *const segment = VG_(am_find_nsegment)(address);
    const HChar *const path = segment ? VG_(am_get_filename)(segment) : NULL;
    return path && VG_(strcmp)(path, "/dev/zero") == 0;
}

static void after_system_call(ThreadId id, UInt number, const UWord *arguments, SysRes result)
{
    (void)id;
    if (sr_isError(result))
        return;
    const Bool is_accessible =
        arguments[2] & (VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC) ? True : False;
    if (number == __NR_mmap &&
        (arguments[3] & VKI_MAP_ANONYMOUS || is_of_zero_device(sr_Res(result))))
        map(sr_Res(result), VG_PGROUNDUP(arguments[1]), is_accessible,
            (arguments[3] & (LINUX_MAP_STACK | LINUX_MAP_GROWSDOWN)) != 0);
    else if ((number == __NR_mprotect || number == __NR_pkey_mprotect) && is_accessible)
        visit_ranges(arguments[0], arguments[0] + VG_PGROUNDUP(arguments[1]), open_range);
    else if (number == __NR_mremap)
        remap(arguments[0], VG_PGROUNDUP(arguments[1]), sr_Res(result), VG_PGROUNDUP(arguments[2]));
    else if (number == __NR_brk)
        move_break(sr_Res(result));
}

/* ---- Dumps ---- */

static void record(void)
{
    leave_peak();
    RecordFootprint footprint = at_peak;
    VG_(OSetGen_ResetIter)(ranges);
    for (Range *range; (range = VG_(OSetGen_Next)(ranges));) {
        measure_if_at_peak(range);
        if (was_at_peak(range))
            footprint.resident[mapper_use(range->mapper)] += range->resident;
    }
    footprint.is_resident_unknown = at_peak.is_resident_unknown;
    footprint.mapped_bytes = peak_bytes;
    recorder_begin_chunk(RECORD_FOOTPRINT, &footprint, sizeof footprint);
}

static void close_if_open(Range *range)
{
    if (range->mapper)
        close_range(range);
}

/* A forked child has none of its parent's memory, but may open what the parent reserved. */
static void forget_all(ThreadId id)
{
    (void)id;
    visit_ranges(0, ~0UL, close_if_open);
}

void mappings_init(void)
{
    static const Feature feature = {.record = record,
                                    .zero = reach_peak,
                                    .start_child = forget_all,
                                    .unmap = unmap,
                                    .before_system_call = before_system_call,
                                    .after_system_call = after_system_call};
    feature_register(&feature);
    mapper_init();
    ranges = VG_(OSetGen_Create)(offsetof(Range, start), compare_with_range, VG_(malloc),
                                 "vgprof.mappings", VG_(free));
}
