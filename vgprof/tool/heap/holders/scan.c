#include "tool/heap/holders/scan.h"

#include <pub_tool_libcbase.h>

#include "tool/heap/gc.h"
#include "tool/heap/holders/readable.h"

/* ---- Any memory ---- */

typedef struct {
    Graph *graph;
    PointerVisitor *visit;
    void *context;
} Scan;

static Bool is_honoured(const Census *census, UInt target, Addr value)
{
    const LiveBlock *const block = &census->blocks[target];
    return LIKELY(block->size <= GC_SMALL_BLOCK_LIMIT) || value == block->start ||
           census_heap(census, target) != RECORD_HEAP_GC ||
           !gc_describe(block->start, block->size).ignores_interior;
}

/* An arena's first block has the arena's own address, so such a pointer may mean either. */
/* NOLINTNEXTLINE(readability-non-const-parameter): a WordsVisitor may write */
static void scan_words(UWord *word, const UWord *end, void *context)
{
    const Scan *const scan = context;
    const Census *const census = &scan->graph->census;
    scan->graph->words_read += end - word;
    for (; word < end; word++) {
        const Addr value = *word;
        UInt target = census_find(census, value);
        if (!target || !is_honoured(census, target, value))
            continue;
        do
            scan->visit((Addr)word, target, scan->context);
        while ((target = census_outer(census, target)) && census->blocks[target].start == value);
    }
}

void scan_range(Graph *graph, Addr start, Addr end, PointerVisitor *visit, void *context)
{
    readable_visit(start, end, scan_words, &(Scan){graph, visit, context});
}

/* ---- Blocks ---- */

typedef struct {
    Graph *graph;
    UInt block;
    Bool is_carved;
    Bool has_collector;
    GcBlock in_collector; /* of a GC block */
} Source;

static Bool is_allocated_in(const Census *census, UInt block, const HChar *part_of_symbol)
{
    enum { FRAME_LIMIT = 8 };
    const Node *node = node_at(origin_key(census_kind(census, block)->origin.id).node);
    for (UInt i = 0; i < FRAME_LIMIT && node && node->parent; i++, node = node_at(node->parent)) {
        const HChar *const symbol = code_symbol(node->function);
        if (symbol && VG_(strstr)(symbol, part_of_symbol))
            return True;
    }
    return False;
}

static Bool is_range_bound(Addr value)
{
    return gc_roots_cover(value) || gc_roots_cover(value - 1);
}

static Bool holds(const Source *source, Addr location, UInt target)
{
    const Census *const census = &source->graph->census;
    /* Outside its blocks a pool has links to its other chunks, and what dead blocks have left. */
    if (source->is_carved && census_outer(census, target) && !census->nestings[target].is_carved)
        return False;
    if (census_heap(census, source->block) == RECORD_HEAP_GC)
        return gc_may_be_pointer(&source->in_collector, location);
    /* The collector's list of ranges would otherwise share each of them with its owner. */
    if (census_heap(census, target) != RECORD_HEAP_GC)
        return !source->has_collector || !is_range_bound(*(const Addr *)location) ||
               !is_allocated_in(census, source->block, "addRange");
    /* The collector also knows of the thread-local data of a library that was opened late. */
    return gc_roots_cover(location) || census_outer(census, source->block) ||
           is_allocated_in(census, source->block, "tls_get_addr");
}

static void add_pointer(Addr location, UInt target, void *context)
{
    const Source *const source = context;
    const Addr start =
        source->graph->census.blocks[source->block].start + source->in_collector.prefix;
    if (target != source->block && holds(source, location, target))
        graph_add_pointer(source->graph, target,
                          location < start ? GRAPH_NO_WORD : (location - start) / sizeof(UWord));
}

/* Goes round the blocks that are carved out of it. */
static void scan_block(Source *source, Addr end)
{
    const Census *const census = &source->graph->census;
    Addr start = census->blocks[source->block].start;
    for (UInt inner = source->block + 1;
         source->is_carved && inner <= census->count && census->blocks[inner].start < end;
         inner++) {
        if (start < census->blocks[inner].start)
            scan_range(source->graph, start, census->blocks[inner].start, add_pointer, source);
        start = VG_MAX(start, census_end(census, inner));
    }
    scan_range(source->graph, start, end, add_pointer, source);
}

void scan_blocks(Graph *graph)
{
    const Census *const census = &graph->census;
    const Bool has_collector = (hook_shown_flags() & RECORD_SAW_GC) != 0;
    for (UInt block = 1; block <= census->count; block++) {
        const LiveBlock live = census->blocks[block];
        Source source = {graph,
                         block,
                         census->nestings && census->nestings[block].is_carved,
                         has_collector,
                         {0}};
        graph_begin_block(graph);
        if (census_outer(census, block))
            graph_add_pointer(graph, census_outer(census, block), GRAPH_NO_WORD);
        if (census_heap(census, block) != RECORD_HEAP_GC) {
            scan_block(&source, live.start + census_capacity(census, block));
            continue;
        }
        source.in_collector = gc_describe(live.start, live.size);
        if (source.in_collector.prefix)
            source.in_collector.prefix = gc_measure_prefix(live.start);
        if (source.in_collector.is_scanned)
            scan_block(&source, live.start + source.in_collector.capacity);
    }
}
