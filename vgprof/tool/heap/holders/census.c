#include "tool/heap/holders/census.h"

#include <pub_tool_libcbase.h>

#include "tool/base/divisor.h"
#include "tool/base/limit.h"
#include "tool/heap/gc.h"
#include "tool/heap/heap.h"
#include "tool/heap/holders/contents.h"

/* For each span of addresses that has blocks, the directory tells how many begin before each of its
 * granules. Spans are grouped in zones, since heaps may lie at both ends of the address space. */
enum {
    GRANULE_BITS = 9,
    SPAN_BITS = 20,
    GRANULES_PER_SPAN = 1 << (SPAN_BITS - GRANULE_BITS),
    SPANS_PER_ZONE = 1 << 14,
    TABLE_PAGE_SIZE = 4096,
    KIND_LIMIT = 1 << (64 - BLOCK_SIZE_BITS),
    BLOCK_LIMIT = 1 << 30,
};

typedef struct {
    Census *census;
    KeyTable kinds;
    Vector carved; /* LiveBlock */
} Taker;

/* ---- Listing ---- */

static UInt kind_of(Taker *taker, const BlockState *state)
{
    Vector *const kinds = &taker->census->kinds;
    const SizeT size = state->block.size;
    const UInt origin = block_origin(&state->block);
    const Key key = {{origin, state->type_name, origin_size_class(size)}};
    UInt number = key_table_find(&taker->kinds, key);
    if (UNLIKELY(!number)) {
        number = VG_MAX(kinds->count, 1);
        if (number == KIND_LIMIT) {
            taker->census->is_too_large = True;
            return 1;
        }
        const OriginKey from = origin_key(origin);
        *VECTOR_REACH(kinds, RecordBlockKind, number) =
            (RecordBlockKind){{origin, 0, from.type_name, from.heap, from.is_resize},
                              state->type_name,
                              0,
                              size,
                              0,
                              0};
        key_table_add(&taker->kinds, key, number);
    }
    RecordBlockKind *const kind = VECTOR_AT(kinds, RecordBlockKind, number);
    kind->smallest = VG_MIN(kind->smallest, size);
    kind->largest = VG_MAX(kind->largest, size);
    kind->common_divisor = common_divisor_with(kind->common_divisor, size);
    return number;
}

/* A block table gives its pages in order, but not always the blocks of one page. */
static void add_block(const BlockState *state, Bool is_detached, void *context)
{
    Taker *const taker = context;
    Census *const census = taker->census;
    const LiveBlock block = {state->address, state->block.size, kind_of(taker, state)};
    LiveBlock *slot = &census->blocks[++census->count];
    for (; slot[-1].start > block.start && (slot[-1].start ^ block.start) < TABLE_PAGE_SIZE; slot--)
        *slot = slot[-1];
    *slot = block;
    if (state->carved)
        *VECTOR_REACH(&taker->carved, LiveBlock, taker->carved.count) = block;
    if (is_detached)
        *VECTOR_REACH(&census->detached, Addr, census->detached.count) = block.start;
}

static UInt end_of_run(const Census *census, UInt first)
{
    UInt end = first + 1;
    while (end <= census->count && census->blocks[end - 1].start <= census->blocks[end].start)
        end++;
    return end;
}

/* Each heap has given its blocks in order. Merging keeps a block before those carved out of it. */
static void merge_runs(Census *census)
{
    LiveBlock *const blocks = census->blocks;
    for (UInt middle = end_of_run(census, 1); middle <= census->count;) {
        const UInt end = end_of_run(census, middle);
        LiveBlock *const run = ARRAY_NEW(LiveBlock, end - middle);
        VG_(memcpy)(run, blocks + middle, (end - middle) * sizeof *run);
        for (UInt left = middle, right = end - middle, to = end; right;)
            blocks[--to] =
                blocks[left - 1].start > run[right - 1].start ? blocks[--left] : run[--right];
        array_free(run);
        middle = end;
    }
}

/* ---- Finding ---- */

static Addr end_of_addresses(const Census *census, UInt block)
{
    return VG_MAX(census_end(census, block), census->blocks[block].start + 1);
}

static UInt *map_span(const Census *census, Addr start, UInt before)
{
    UInt *const ranks = ARRAY_NEW(UInt, GRANULES_PER_SPAN + 1);
    for (UInt granule = 0; granule <= GRANULES_PER_SPAN; granule++) {
        const Addr edge = start + ((Addr)granule << GRANULE_BITS);
        while (before < census->count && census->blocks[before + 1].start < edge)
            before++;
        ranks[granule] = before;
    }
    return ranks;
}

static SizeT span_of(const Census *census, Addr address)
{
    return (address - census->lowest) >> SPAN_BITS;
}

static SizeT count_zones(const Census *census)
{
    return VG_ROUNDUP(census->extent >> SPAN_BITS, SPANS_PER_ZONE) / SPANS_PER_ZONE;
}

static void add_span(Census *census, SizeT span, UInt before)
{
    UInt ***const zone = &census->directory[span / SPANS_PER_ZONE];
    if (!*zone)
        *zone = ARRAY_NEW(UInt *, SPANS_PER_ZONE);
    (*zone)[span % SPANS_PER_ZONE] = map_span(census, census->lowest + (span << SPAN_BITS), before);
}

static void make_directory(Census *census)
{
    census->lowest = VG_ROUNDDN(census->blocks[1].start, 1UL << SPAN_BITS);
    Addr end = 0;
    for (UInt block = 1; block <= census->count; block++)
        end = VG_MAX(end, end_of_addresses(census, block));
    /* A GC block may reach beyond the size that was asked for, to the end of its page. */
    census->extent = VG_ROUNDUP(end, 1UL << SPAN_BITS) - census->lowest;
    census->directory = ARRAY_NEW(UInt **, count_zones(census));
    SizeT next = 0;
    for (UInt block = 1; block <= census->count; block++) {
        const SizeT first = span_of(census, census->blocks[block].start);
        const SizeT last = span_of(census, end_of_addresses(census, block) - 1);
        for (next = VG_MAX(next, first); next <= last; next++)
            add_span(census, next, block - 1);
    }
}

static inline UInt rank_between(const Census *census, Addr address, UInt low, UInt high)
{
    while (low < high) {
        const UInt middle = low + (high - low + 1) / 2;
        if (census->blocks[middle].start <= address)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

UInt census_rank(const Census *census, Addr address)
{
    return rank_between(census, address, 0, census->count);
}

SizeT census_capacity(const Census *census, UInt block)
{
    const LiveBlock live = census->blocks[block];
    return census_heap(census, block) == RECORD_HEAP_GC
               ? gc_describe(live.start, live.size).capacity
               : contents_capacity(live.start, live.size);
}

UInt census_find_slowly(const Census *census, Addr address)
{
    const SizeT span = span_of(census, address);
    UInt *const *const zone = census->directory[span / SPANS_PER_ZONE];
    const UInt *ranks = zone ? zone[span % SPANS_PER_ZONE] : NULL;
    if (!ranks)
        return 0;
    ranks += (address >> GRANULE_BITS) % GRANULES_PER_SPAN;
    UInt block = rank_between(census, address, ranks[0], ranks[1]);
    while (block && address >= end_of_addresses(census, block) &&
           address - census->blocks[block].start >= census_capacity(census, block))
        block = census_outer(census, block);
    return block;
}

static void find_nestings(Census *census, const Vector *carved)
{
    census->nestings = ARRAY_NEW(Nesting, census->count + 1);
    UInt next = 0;
    for (UInt block = 1; block <= census->count; block++) {
        const LiveBlock *const live = &census->blocks[block];
        UInt outer = block - 1;
        while (outer && (!census->nestings[outer].is_carved ||
                         census_end(census, block) > census_end(census, outer) ||
                         live->start == census_end(census, outer)))
            outer = census->nestings[outer].outer;
        const Bool is_carved =
            next < carved->count &&
            VG_(memcmp)(live, VECTOR_AT(carved, LiveBlock, next), sizeof *live) == 0;
        next += is_carved;
        census->nestings[block] = (Nesting){outer, is_carved, 0};
        census->nestings[outer].carved_bytes += live->size;
    }
}

void census_take(Census *census)
{
    const SizeT count = origin_count_holds();
    *census = (Census){.is_too_large = count > limit_lowered(BLOCK_LIMIT)};
    if (census->is_too_large)
        return;
    gc_look();
    census->blocks = ARRAY_NEW(LiveBlock, count + 1);
    Taker taker = {.census = census};
    heap_visit_live_blocks(add_block, &taker);
    merge_runs(census);
    if (taker.carved.count)
        find_nestings(census, &taker.carved);
    if (census->count)
        make_directory(census);
    key_table_release(&taker.kinds);
    vector_release(&taker.carved);
}

void census_release(Census *census)
{
    for (SizeT index = 0; index < count_zones(census); index++) {
        UInt **const zone = census->directory[index];
        for (SizeT span = 0; zone && span < SPANS_PER_ZONE; span++)
            array_free(zone[span]);
        array_free((void *)zone);
    }
    array_free((void *)census->directory);
    array_free(census->blocks);
    array_free(census->nestings);
    vector_release(&census->detached);
}
