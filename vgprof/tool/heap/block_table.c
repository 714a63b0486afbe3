/* This runs at every allocation and every free, and what it costs is mispredicted branches and
 * cache misses. So it does not hash and probe. A page that matters is *direct*: it is cut into
 * equal parts, so small that no two blocks begin in one, and each part has a slot. An operation
 * then looks at one slot, whose address follows from the block's.
 *
 * Two small neighbours would give a page of otherwise large blocks a slot for every 32 bytes. So a
 * page begins as a short unordered *list*, and becomes direct once it is crowded or busy. */
#include "tool/heap/block_table.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/inlining.h"
#include "tool/heap/slab.h"

enum {
    PAGE_BITS = 12,
    SPAN_BITS = 22,
    PAGES_PER_SPAN = 1 << (SPAN_BITS - PAGE_BITS),
    SLOT_BITS = 4,
    LEAST_ORDER = SLAB_LEAST_ORDER - SLOT_BITS,
    CROWDED_COUNT = 16,
    BUSY_PUTS = 255,
};

_Static_assert(sizeof(HeapBlock) == 1 << SLOT_BITS && PAGE_BITS + SLOT_BITS <= SLAB_GREATEST_ORDER,
               "a page's slots fit a piece of a slab");

/* All zeros is a list with no slots. */
typedef struct Page {
    HeapBlock *slots; /* 2^order of them */
    UShort count;
    UChar order;
    UChar puts; /* into the list, up to BUSY_PUTS */
    Bool is_direct;
} Page;

typedef struct Span {
    UWord number;
    struct Span *lower; /* the next one down */
    Page pages[PAGES_PER_SPAN];
} Span;

/* ---- One page ---- */

static UInt offset_of(Addr address)
{
    return address % (1U << PAGE_BITS);
}

static UInt index_in_span(Addr address)
{
    return (address >> PAGE_BITS) % PAGES_PER_SPAN;
}

static HeapBlock *end_of(const Page *page)
{
    return page->slots ? page->slots + (1U << page->order) : NULL;
}

static HeapBlock *direct_slot(const Page *page, UInt offset)
{
    return &page->slots[offset << page->order >> PAGE_BITS];
}

/* The slot that holds the block at that offset, or else an empty one, or else NULL. */
OUT_OF_LINE static HeapBlock *list_slot(const Page *page, UInt offset)
{
    HeapBlock *empty = NULL;
    for (HeapBlock *slot = page->slots; slot != end_of(page); slot++) {
        if (slot->offset == offset && slot->birth)
            return slot;
        empty = slot->birth ? empty : slot;
    }
    return empty;
}

/* NULL if no block begins at that offset. */
static inline HeapBlock *find_slot(const Page *page, UInt offset)
{
    HeapBlock *const slot =
        LIKELY(page->is_direct) ? direct_slot(page, offset) : list_slot(page, offset);
    return slot && slot->offset == offset && slot->birth ? slot : NULL;
}

static UInt floor_log2(UWord number)
{
    return 8 * sizeof number - 1 - __builtin_clzl(number);
}

/* The least order of a direct page that gives two offsets different slots. */
static UInt order_to_separate(UInt offset, UInt other)
{
    return offset == other ? 0 : PAGE_BITS - floor_log2(offset ^ other);
}

/* The least order of a direct page for these blocks and one more. */
static UInt direct_order_for(const Page *page, UInt offset)
{
    if (page->is_direct)
        return order_to_separate(offset, direct_slot(page, offset)->offset);
    UInt order = 0;
    for (const HeapBlock *slot = page->slots; slot != end_of(page); slot++) {
        if (!slot->birth)
            continue;
        order = VG_MAX(order, order_to_separate(slot->offset, offset));
        for (const HeapBlock *other = page->slots; other != slot; other++)
            if (other->birth)
                order = VG_MAX(order, order_to_separate(slot->offset, other->offset));
    }
    return order;
}

static void rebuild(Page *page, UInt order, Bool is_direct)
{
    const Page old = *page;
    page->order = VG_MAX(order, LEAST_ORDER);
    page->slots = slab_allocate(page->order + SLOT_BITS);
    page->is_direct = is_direct;
    HeapBlock *next = page->slots;
    for (const HeapBlock *slot = old.slots; slot != end_of(&old); slot++)
        if (slot->birth)
            *(is_direct ? direct_slot(page, slot->offset) : next++) = *slot;
    if (old.slots)
        slab_free(old.slots, old.order + SLOT_BITS);
}

/* A slot for a block that found no direct one. It is empty, or has the block at that offset. */
OUT_OF_LINE static HeapBlock *make_room(Page *page, Addr address, SizeT size)
{
    const UInt offset = offset_of(address);
    const Page *const before = index_in_span(address) ? page - 1 : NULL;
    /* A new page tends to fill as the one before it did, if its blocks are as small. */
    if (!page->slots && before && before->is_direct && before->count >= CROWDED_COUNT) {
        const UInt order = PAGE_BITS - VG_MIN(floor_log2(size | 1), PAGE_BITS);
        rebuild(page, VG_MIN(order, before->order), True);
    } else if (page->is_direct || page->count >= CROWDED_COUNT || ++page->puts == BUSY_PUTS) {
        rebuild(page, direct_order_for(page, offset), True);
    } else {
        HeapBlock *const slot = list_slot(page, offset);
        if (slot)
            return slot;
        rebuild(page, page->order + 1, False);
        return page->slots + page->count;
    }
    return direct_slot(page, offset);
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

static UInt cache_index(Addr address)
{
    return (address >> SPAN_BITS) % BLOCK_TABLE_CACHE_SIZE;
}

static Addr last_in_span(Addr address)
{
    return address | ((1UL << SPAN_BITS) - 1);
}

OUT_OF_LINE static Span *find_span(BlockTable *table, Addr address, Bool may_create)
{
    const UWord number = address >> SPAN_BITS;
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
    if (span)
        table->cache[cache_index(address)] = (typeof(*table->cache)){last_in_span(address), span};
    return span;
}

static Span *cached_span(const BlockTable *table, Addr address)
{
    const UInt index = cache_index(address);
    return LIKELY(table->cache[index].last == last_in_span(address)) ? table->cache[index].span
                                                                     : NULL;
}

static inline Span *span_at(BlockTable *table, Addr address, Bool may_create)
{
    Span *const cached = cached_span(table, address);
    return LIKELY(cached) ? cached : find_span(table, address, may_create);
}

static Page *page_in(Span *span, Addr address)
{
    return &span->pages[index_in_span(address)];
}

Page *block_table_try_prepare(const BlockTable *table, Addr address, SizeT size)
{
    Span *const span = cached_span(table, address);
    if (UNLIKELY(!span || size > table->largest))
        return NULL;
    Page *const page = page_in(span, address);
    __builtin_prefetch(direct_slot(page, offset_of(address)), 1);
    return page;
}

HeapBlock block_table_put_in(Page *page, Addr address, HeapBlock block)
{
    const UInt offset = offset_of(address);
    HeapBlock *slot = direct_slot(page, offset);
    if (UNLIKELY(!page->is_direct || (slot->birth && slot->offset != offset)))
        slot = make_room(page, address, block.size);
    HeapBlock displaced = {0};
    if (UNLIKELY(slot->birth))
        displaced = *slot;
    else
        page->count++;
    slot->words[0] = block.words[0] >> PAGE_BITS << PAGE_BITS | offset;
    slot->words[1] = block.words[1];
    return displaced;
}

HeapBlock block_table_put(BlockTable *table, Addr address, HeapBlock block)
{
    table->largest = VG_MAX(table->largest, (SizeT)block.size);
    return block_table_put_in(page_in(span_at(table, address, True), address), address, block);
}

HeapBlock block_table_get(BlockTable *table, Addr address)
{
    Span *const span = span_at(table, address, False);
    const HeapBlock *const slot =
        span ? find_slot(page_in(span, address), offset_of(address)) : NULL;
    return slot ? *slot : (HeapBlock){0};
}

static HeapBlock empty_slot(Page *page, HeapBlock *slot)
{
    const HeapBlock block = *slot;
    *slot = (HeapBlock){0};
    page->count--;
    return block;
}

HeapBlock block_table_take_from(Page *page, Addr address)
{
    HeapBlock *const slot = find_slot(page, offset_of(address));
    return LIKELY(slot) ? empty_slot(page, slot) : (HeapBlock){0};
}

HeapBlock block_table_take(BlockTable *table, Addr address)
{
    Span *const span = span_at(table, address, False);
    return span ? block_table_take_from(page_in(span, address), address) : (HeapBlock){0};
}

static const HeapBlock *last_before(const Page *page, Addr base, Addr end)
{
    const HeapBlock *last = NULL;
    for (const HeapBlock *slot = page->slots; slot != end_of(page); slot++)
        if (slot->birth && base + slot->offset < end && (!last || slot->offset > last->offset))
            last = slot;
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

static void visit_page(Page *page, Addr base, const Walk *walk)
{
    HeapBlock *const end = end_of(page);
    for (HeapBlock *slot = page->slots; slot != end; slot++) {
        const Addr address = base + slot->offset;
        if (slot->birth && address >= walk->start && address < walk->end &&
            walk->visit(address, *slot, walk->context))
            empty_slot(page, slot);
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
