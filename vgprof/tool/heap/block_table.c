#include "tool/heap/block_table.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/core/memory.h"

enum {
    PAGE_BITS = 12,
    SPAN_BITS = 22,
    PAGES_PER_SPAN = 1 << (SPAN_BITS - PAGE_BITS),
    LEAST_ORDER = 1,
    GREATEST_ORDER = PAGE_BITS + 1,
    TABLE_ALIGNMENT = sizeof(HeapBlock) << LEAST_ORDER,
    CHUNK_SIZE = 1 << 21,
};

/* An open-addressed table of 2^order blocks, at most 7/8 full. */
typedef struct {
    UWord count : 14;
    UWord order : 4;
    UWord shift : 4;  /* see home_of */
    UWord table : 42; /* its address over TABLE_ALIGNMENT */
} Page;

typedef struct Span {
    UWord number;
    struct Span *lower; /* the next one down */
    Page pages[PAGES_PER_SPAN];
} Span;

/* ---- Memory for the pages' tables ---- */

/* The core's allocator would add half again to the many smallest tables. */
static void *spare_tables[GREATEST_ORDER + 1]; /* each holds the address of the next */
static UChar *chunk;
static SizeT chunk_left;

static HeapBlock *new_table(UInt order)
{
    const SizeT size = sizeof(HeapBlock) << order;
    void *const spare = spare_tables[order];
    if (spare) {
        spare_tables[order] = *(void **)spare;
        return VG_(memset)(spare, 0, size);
    }
    if (chunk_left < size) {
        chunk = core_map_pages(CHUNK_SIZE);
        chunk_left = CHUNK_SIZE;
    }
    chunk += size;
    chunk_left -= size;
    return (HeapBlock *)(chunk - size);
}

static void free_table(HeapBlock *blocks, UInt order)
{
    *(void **)blocks = spare_tables[order];
    spare_tables[order] = blocks;
}

/* ---- One page ---- */

static HeapBlock *blocks_of(const Page *page)
{
    return (HeapBlock *)((UWord)page->table * TABLE_ALIGNMENT);
}

static UInt mask_of(const Page *page)
{
    return (1U << page->order) - 1;
}

/* A slot stands for 2^shift bytes, which is no more than a block takes. So neighbours seldom
 * collide, and blocks that are used in order are found in order. */
static UInt home_of(const Page *page, UInt offset)
{
    return offset >> page->shift & mask_of(page);
}

/* The slot that holds the block at that offset, or else the empty one where it belongs. */
static inline HeapBlock *probe(const Page *page, UInt offset)
{
    UInt index = home_of(page, offset);
    while (blocks_of(page)[index].birth && blocks_of(page)[index].offset != offset)
        index = (index + 1) & mask_of(page);
    return &blocks_of(page)[index];
}

static Bool has_room(UInt order, UInt count)
{
    return 8 * (count + 1) <= 7U << order;
}

/* Allocators round sizes up to eight bytes at least. */
static UInt shift_for(SizeT size)
{
    return 63 - __builtin_clzl(size | 8);
}

static void grow(Page *page, UInt expected_count, SizeT new_size)
{
    const Page old = *page;
    page->order = LEAST_ORDER;
    while (!has_room(page->order, expected_count))
        page->order++;
    page->table = (UWord)new_table(page->order) / TABLE_ALIGNMENT;
    page->shift = VG_MIN(shift_for(new_size), (UInt)VG_MAX(PAGE_BITS - (Int)page->order, 0));
    if (!old.table)
        return;
    for (UInt i = 0; i <= mask_of(&old); i++)
        if (blocks_of(&old)[i].birth)
            page->shift = VG_MIN((UInt)page->shift, shift_for(blocks_of(&old)[i].size));
    for (UInt i = 0; i <= mask_of(&old); i++)
        if (blocks_of(&old)[i].birth)
            *probe(page, blocks_of(&old)[i].offset) = blocks_of(&old)[i];
    free_table(blocks_of(&old), old.order);
}

/* Closes the gap with blocks that had to pass it, so that no search ends early. */
static void remove_at(Page *page, UInt gap)
{
    const UInt mask = mask_of(page);
    for (UInt next = (gap + 1) & mask; blocks_of(page)[next].birth; next = (next + 1) & mask) {
        if (((next - home_of(page, blocks_of(page)[next].offset)) & mask) >=
            ((next - gap) & mask)) {
            blocks_of(page)[gap] = blocks_of(page)[next];
            gap = next;
        }
    }
    blocks_of(page)[gap] = (HeapBlock){0};
    page->count--;
}

/* ---- The table ---- */

/* What points to the highest span that has at most this number. */
static Span **link_to(BlockTable *table, UWord number)
{
    const UWord above = number + 1;
    VG_(OSetGen_ResetIterAt)(table->spans, &above);
    Span *const higher = VG_(OSetGen_Next)(table->spans);
    return higher ? &higher->lower : &table->highest;
}

static Span *find_span(BlockTable *table, UWord number, Bool may_create)
{
    if (!table->spans)
        table->spans = VG_(OSetGen_Create)(offsetof(Span, number), NULL, VG_(malloc),
                                           "vgprof.block_table", VG_(free));
    Span *span = VG_(OSetGen_Lookup)(table->spans, &number);
    if (!span && may_create) {
        span = VG_(memset)(VG_(OSetGen_AllocNode)(table->spans, sizeof *span), 0, sizeof *span);
        Span **const link = link_to(table, number);
        span->number = number;
        span->lower = *link;
        *link = span;
        VG_(OSetGen_Insert)(table->spans, span);
    }
    table->cache[number % BLOCK_TABLE_CACHE_SIZE] = span;
    return span;
}

static inline Span *span_at(BlockTable *table, Addr address, Bool may_create)
{
    const UWord number = address >> SPAN_BITS;
    Span *const cached = table->cache[number % BLOCK_TABLE_CACHE_SIZE];
    return LIKELY(cached && cached->number == number) ? cached
                                                      : find_span(table, number, may_create);
}

static Page *page_in(Span *span, Addr address)
{
    return &span->pages[(address >> PAGE_BITS) % PAGES_PER_SPAN];
}

static UInt offset_of(Addr address)
{
    return address % (1U << PAGE_BITS);
}

/* A new page tends to fill as the one before it did, give or take the block across their edge. */
static UInt expected_others(const Span *span, const Page *page)
{
    if (page->table || page == span->pages)
        return page->count;
    return VG_MAX((UInt)page[-1].count, 2) - 2;
}

HeapBlock block_table_put(BlockTable *table, Addr address, HeapBlock block)
{
    Span *const span = span_at(table, address, True);
    Page *const page = page_in(span, address);
    if (UNLIKELY(!has_room(page->order, page->count)))
        grow(page, expected_others(span, page), block.size);
    table->largest = VG_MAX(table->largest, (SizeT)block.size);
    block.offset = offset_of(address);
    HeapBlock *const slot = probe(page, block.offset);
    const HeapBlock displaced = *slot;
    page->count += !displaced.birth;
    *slot = block;
    /* The next block of this size is likely to lie right behind it. */
    __builtin_prefetch(
        &blocks_of(page)[home_of(page, offset_of(address + VG_ROUNDUP(block.size, 16)))], 1);
    return displaced;
}

/* NULL if it has no blocks. */
static inline Page *page_at(BlockTable *table, Addr address)
{
    Span *const span = span_at(table, address, False);
    return span && page_in(span, address)->count ? page_in(span, address) : NULL;
}

HeapBlock block_table_get(BlockTable *table, Addr address)
{
    const Page *const page = page_at(table, address);
    return page ? *probe(page, offset_of(address)) : (HeapBlock){0};
}

HeapBlock block_table_take(BlockTable *table, Addr address)
{
    Page *const page = page_at(table, address);
    if (!page)
        return (HeapBlock){0};
    HeapBlock *const slot = probe(page, offset_of(address));
    const HeapBlock block = *slot;
    if (block.birth)
        remove_at(page, slot - blocks_of(page));
    return block;
}

static const HeapBlock *last_before(const Page *page, Addr base, Addr end)
{
    const HeapBlock *last = NULL;
    for (const HeapBlock *block = blocks_of(page); block <= blocks_of(page) + mask_of(page);
         block++)
        if (block->birth && base + block->offset < end && (!last || block->offset > last->offset))
            last = block;
    return last;
}

Addr block_table_find(BlockTable *table, Addr start, Addr end)
{
    const Addr lowest = start - VG_MIN(start, table->largest);
    Span *span = table->largest ? *link_to(table, (end - 1) >> SPAN_BITS) : NULL;
    for (; span && span->number >= lowest >> SPAN_BITS; span = span->lower) {
        const Addr first = VG_MAX(lowest, span->number << SPAN_BITS);
        const Addr last = VG_MIN(end, (span->number + 1) << SPAN_BITS) - 1;
        for (UWord number = (last >> PAGE_BITS) + 1; number-- > first >> PAGE_BITS;) {
            const Addr base = number << PAGE_BITS;
            const Page *const page = page_in(span, base);
            const HeapBlock *const block = page->count ? last_before(page, base, end) : NULL;
            if (block)
                return base + block->offset + block->size > start ? base + block->offset : 0;
        }
    }
    return 0;
}

typedef struct {
    Addr start;
    Addr end;
    BlockVisitor *visit;
    void *context;
} Walk;

/* Goes backwards from an empty slot, since a removal moves only blocks that come after it. */
static void visit_page(Page *page, Addr base, const Walk *walk)
{
    UInt empty = 0;
    while (blocks_of(page)[empty].birth)
        empty++;
    const UInt mask = mask_of(page);
    for (UInt i = (empty - 1) & mask; i != empty; i = (i - 1) & mask) {
        const HeapBlock block = blocks_of(page)[i];
        const Addr address = base + block.offset;
        if (block.birth && address >= walk->start && address < walk->end &&
            walk->visit(address, block, walk->context))
            remove_at(page, i);
    }
}

void block_table_visit(BlockTable *table, Addr start, Addr end, BlockVisitor *visit, void *context)
{
    const Walk walk = {start, end, visit, context};
    for (UWord number = start >> SPAN_BITS; table->spans && start < end; number++) {
        VG_(OSetGen_ResetIterAt)(table->spans, &number);
        Span *const span = VG_(OSetGen_Next)(table->spans);
        if (!span || span->number > (end - 1) >> SPAN_BITS)
            return;
        number = span->number;
        Addr base = VG_MAX(number << SPAN_BITS, start - offset_of(start));
        for (Page *page = page_in(span, base); page < span->pages + PAGES_PER_SPAN && base < end;
             page++, base += 1U << PAGE_BITS)
            if (page->count)
                visit_page(page, base, &walk);
    }
}
