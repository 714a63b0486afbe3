#include "tool/heap/holders/roots.h"

#include <pub_tool_aspacehl.h>
#include <pub_tool_aspacemgr.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/core/memory.h"
#include "tool/heap/gc.h"
#include "tool/heap/holders/scan.h"
#include "tool/heap/holders/static_data.h"
#include "tool/heap/holders/territory.h"
#include "tool/heap/holders/threads.h"

typedef struct {
    Addr start;
    Addr end;
} Range;

typedef struct {
    Graph *graph;
    ThreadsState threads;
    StaticData data;
    Vector stack_memory; /* Range, by start: the live stacks, and what is dead below them */
    Region region;       /* of the last pointer that was found in a variable or a mapping */
    Root next_root;      /* gets its vertex once it has a pointer */
    Bool is_begun;
    Bool begins_tier;
    Addr frame_top;
} Finder;

static void prepare_root(Finder *finder, Root root, Bool begins_tier)
{
    finder->next_root = root;
    finder->is_begun = False;
    finder->begins_tier = begins_tier;
}

static void add_pointer(Finder *finder, UInt target, UInt word)
{
    if (!finder->is_begun)
        graph_begin_root(finder->graph, &finder->next_root, finder->begins_tier);
    finder->is_begun = True;
    graph_add_pointer(finder->graph, target, word);
}

static void add_unplaced_pointer(Addr location, UInt target, void *finder)
{
    (void)location;
    add_pointer(finder, target, GRAPH_NO_WORD);
}

static void add_value(Finder *finder, Addr value)
{
    const UInt target = census_find(&finder->graph->census, value);
    if (target)
        add_pointer(finder, target, GRAPH_NO_WORD);
}

static void scan_around_blocks(Finder *finder, Addr start, Addr end, PointerVisitor *visit)
{
    const Census *const census = &finder->graph->census;
    UInt block = census_rank(census, start);
    while (census_outer(census, block))
        block = census_outer(census, block);
    for (; block <= census->count && census->blocks[block].start < end; block++) {
        if (start < census->blocks[block].start)
            scan_range(finder->graph, start, census->blocks[block].start, visit, finder);
        start = VG_MAX(start, census_end(census, block));
    }
    if (start < end)
        scan_range(finder->graph, start, end, visit, finder);
}

/* ---- Variables and mappings ---- */

static void add_static_pointer(Addr location, UInt target, void *context)
{
    Finder *const finder = context;
    Region *const region = &finder->region;
    if (location - region->start >= region->end - region->start) {
        *region = static_data_region_at(&finder->data, location);
        prepare_root(finder, region->root, False);
    }
    if (static_data_holds(&finder->data, region, location, target))
        add_pointer(finder, target,
                    region->root.symbol ? (location - region->start) / sizeof(UWord)
                                        : GRAPH_NO_WORD);
}

static Int compare_ranges(const void *left, const void *right)
{
    const Addr one = ((const Range *)left)->start;
    const Addr other = ((const Range *)right)->start;
    return (one > other) - (one < other);
}

/* What lies between two stacks in one mapping, such as a signal's saved registers, is not dead. */
static void find_stack_memory(Finder *finder)
{
    Vector *const ranges = &finder->stack_memory;
    for (UInt i = 0; i < finder->threads.stacks.count; i++) {
        const LiveStack *const stack = VECTOR_AT(&finder->threads.stacks, LiveStack, i);
        *VECTOR_REACH(ranges, Range, i) = (Range){stack->start, stack->end};
    }
    VG_(ssort)(ranges->items, ranges->count, sizeof(Range), compare_ranges);
    for (UInt i = ranges->count; i-- > 0;) {
        Range *const range = VECTOR_AT(ranges, Range, i);
        const Addr limit = threads_stack_limit(range->start);
        if (i == 0 || range[-1].end <= limit)
            range->start = limit;
    }
}

/* `next` is the first range of stack memory that may still be ahead. */
static void scan_around_stacks(Finder *finder, Addr start, Addr end, UInt *next)
{
    for (; *next < finder->stack_memory.count; ++*next) {
        const Range stack = *VECTOR_AT(&finder->stack_memory, Range, *next);
        if (start < VG_MIN(stack.start, end))
            scan_around_blocks(finder, start, VG_MIN(stack.start, end), add_static_pointer);
        if (stack.end > end)
            return;
        start = VG_MAX(start, stack.end);
    }
    if (start < end)
        scan_around_blocks(finder, start, end, add_static_pointer);
}

static void add_variables_and_mappings(Finder *finder)
{
    Int count = 0;
    Addr *const starts = VG_(get_segment_starts)(SkFileC | SkAnonC | SkShmC, &count);
    UInt next_stack = 0;
    for (Int i = 0; i < count; i++) {
        const NSegment segment = *VG_(am_find_nsegment)(starts[i]);
        /* A static program makes some of its data read-only after it has stored pointers there. */
        const Bool was_writable =
            segment.hasW || segment.kind == SkAnonC ||
            static_data_is_programs(&finder->data, segment.start, segment.end);
        for (Addr start = segment.start, end; segment.hasR && was_writable && start <= segment.end;
             start = end) {
            const Territory territory = territory_at(start);
            end = VG_MIN(territory.end, segment.end + 1);
            if (territory.kind != TERRITORY_DEAD_STACK &&
                !static_data_is_heap(&finder->data, &territory))
                scan_around_stacks(finder, start, end, &next_stack);
        }
    }
    VG_(free)(starts);
}

/* ---- Stacks ---- */

static void add_local_pointer(Addr location, UInt target, void *context)
{
    Finder *const finder = context;
    add_pointer(finder, target, (finder->frame_top - location) / sizeof(UWord));
}

/* Where the innermost call is, in the terms of its ELF file; 0 if that is not known. */
static Addr find_position(const LiveStack *stack, const StackFrame *frame)
{
    if (frame->site || !core_can_read(stack->ip, 1))
        return 0;
    const Place place = code_locate(stack->ip);
    return code_known_function(&place) == frame->function ? stack->ip - place.bias : 0;
}

static Root describe_frame(RootKind kind, const LiveStack *stack, UInt index)
{
    const StackFrame *const frame = VECTOR_AT(&stack->frames, StackFrame, index);
    RecordRoot record = {.kind = kind,
                         .function = frame->function,
                         .site = frame->site,
                         .address = find_position(stack, frame),
                         .size = frame->entry_sp - VG_MAX(frame->lowest, stack->sp)};
    for (UInt i = 0; i < VG_MIN(index, RECORD_ROOT_CALLERS); i++) {
        const StackFrame *const caller = frame - 1 - i;
        record.caller_functions[i] = caller->function;
        record.caller_sites[i] = caller->site;
    }
    return (Root){record, NULL};
}

/* A stack that is a block is held like any other block, and may have been freed. */
static void add_frames(Finder *finder, const LiveStack *stack)
{
    const Territory territory = territory_at(stack->start);
    if (static_data_is_heap(&finder->data, &territory))
        return;
    Addr top = stack->end;
    for (UInt i = 0; i < stack->frames.count; i++) {
        const StackFrame *const frame = VECTOR_AT(&stack->frames, StackFrame, i);
        prepare_root(finder, describe_frame(ROOT_FRAME, stack, i), True);
        finder->frame_top = frame->entry_sp;
        scan_range(finder->graph, frame->lowest, top, add_local_pointer, finder);
        top = frame->lowest;
    }
}

static void add_registers(Finder *finder, const LiveRegisters *registers)
{
    const LiveStack *const stack = VECTOR_AT(&finder->threads.stacks, LiveStack, registers->stack);
    prepare_root(finder,
                 stack->frames.count
                     ? describe_frame(ROOT_REGISTERS, stack, stack->frames.count - 1)
                     : (Root){.record.kind = ROOT_REGISTERS},
                 True);
    for (UInt i = 0; i < ARCH_GENERAL_COUNT; i++) {
        const UInt target = census_find(&finder->graph->census, registers->general[i]);
        if (target)
            add_pointer(finder, target, arch_dwarf_number(i));
    }
}

/* ---- The rest ---- */

static void add_if_collected(Addr location, UInt target, void *context)
{
    Finder *const finder = context;
    if (census_heap(&finder->graph->census, target) == RECORD_HEAP_GC)
        add_unplaced_pointer(location, target, finder);
}

static void add_registered(Addr start, SizeT size, void *finder)
{
    add_value(finder, start);
    scan_range(((Finder *)finder)->graph, start, start + size, add_if_collected, finder);
}

static Bool add_inherited(Addr address, HeapBlock block, void *finder)
{
    scan_around_blocks(finder, address, address + block.size, add_unplaced_pointer);
    return False;
}

static void add_resizing(Finder *finder, const Vector *blocks)
{
    prepare_root(finder, (Root){.record.kind = ROOT_RESIZING}, True);
    for (UInt i = 0; i < blocks->count; i++)
        add_value(finder, *VECTOR_AT(blocks, Addr, i));
}

void roots_add_all(Graph *graph, BlockTable *inherited)
{
    Finder finder = {.graph = graph, .threads = threads_capture()};
    static_data_init(&finder.data, &graph->census, &finder.threads.thread_pointers);
    find_stack_memory(&finder);

    add_variables_and_mappings(&finder);
    for (UInt i = 0; i < finder.threads.stacks.count; i++)
        add_frames(&finder, VECTOR_AT(&finder.threads.stacks, LiveStack, i));
    for (UInt i = 0; i < finder.threads.registers.count; i++)
        add_registers(&finder, VECTOR_AT(&finder.threads.registers, LiveRegisters, i));
    add_resizing(&finder, &graph->census.detached);
    prepare_root(&finder, (Root){.record.kind = ROOT_REGISTERED}, True);
    gc_roots_visit(add_registered, &finder);
    prepare_root(&finder, (Root){.record.kind = ROOT_INHERITED}, True);
    block_table_visit(inherited, 0, ~0UL, add_inherited, &finder);

    vector_release(&finder.stack_memory);
    static_data_release(&finder.data);
    threads_release(&finder.threads);
}
