#include "tool/heap/d/d_pools.h"

#include <pub_tool_libcbase.h>

#include "tool/core/memory.h"
#include "tool/heap/gc.h"
#include "tool/heap/heap.h"

typedef struct {
    const ULong *words; /* NULL until some block of the pool needs a bit */
    SizeT count;
} Bits;

/* The fields of core.internal.gc.impl.conservative.gc that are read here. */
typedef struct {
    Addr base;
    Addr top;
    UWord index;
    const ULong *marks;
    SizeT mark_count;
    Bits other_bits[3];
    Bits no_scan;
    Bits appendable;
    Bits no_interior;
    Bits is_pointer;
    SizeT page_count;
    SizeT free_page_count;
    const UChar *page_bins;
    UInt is_large;
    UInt shift; /* from an offset to its mark's index */
    UChar chains[64];
    const ULong *const *layouts; /* of a precise collector's large blocks, by page */
} Pool;

typedef struct {
    UChar other_fields[176];
    const Pool *const *pools; /* in order of address */
    SizeT count;
    Addr lowest;
    Addr highest;
} Gcx;

enum {
    SMALL_SHIFT = 4,
    WORD_BITS = 64,
    WORDS_PER_SMALL_PAGE = (D_PAGE_SIZE >> SMALL_SHIFT) / WORD_BITS,
    POOL_LIMIT = 1 << 20,
};

static const Gcx *last_collector;
static const Gcx *seen_collector; /* the same, if it was in order at the last look */

/* ---- The layout ---- */

static Bool is_pool(const Pool *pool, Addr lowest)
{
    return core_can_read((Addr)pool, sizeof *pool) && lowest <= pool->base &&
           pool->base < pool->top && (pool->base | pool->top) % D_PAGE_SIZE == 0 &&
           (pool->shift == SMALL_SHIFT || pool->shift == D_PAGE_BITS) &&
           pool->mark_count == (pool->top - pool->base) >> pool->shift &&
           core_can_read((Addr)pool->marks, VG_ROUNDUP(pool->mark_count, WORD_BITS) / 8);
}

static Bool is_collector(const Gcx *gcx)
{
    if (!core_can_read((Addr)gcx, sizeof *gcx) || gcx->count > POOL_LIMIT ||
        !core_can_read((Addr)gcx->pools, gcx->count * sizeof(Addr)))
        return False;
    for (SizeT i = 0; i < gcx->count; i++)
        if (!is_pool(gcx->pools[i], i ? gcx->pools[i - 1]->top : 0))
            return False;
    return !gcx->count ||
           (gcx->lowest == gcx->pools[0]->base && gcx->highest == gcx->pools[gcx->count - 1]->top);
}

static Bool is_any_block(Addr address, HeapBlock block, void *context)
{
    (void)address, (void)block, (void)context;
    return True;
}

Bool d_pools_add(Addr collector, Addr pool, const Node *node)
{
    const Gcx *const gcx = (const Gcx *)collector;
    for (SizeT i = is_collector(gcx) ? gcx->count : 0; i-- > 0;) {
        const Pool *const listed = gcx->pools[i];
        if ((Addr)listed == pool) {
            last_collector = gcx;
            heap_free_where(RECORD_HEAP_GC, listed->base, listed->top, is_any_block, NULL, node);
            return True;
        }
    }
    return False;
}

/* ---- The sweep ---- */

static Bool has_bit(const ULong *words, SizeT index)
{
    return words && words[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static Bool is_unmarked(const Pool *pool, Addr address)
{
    return !has_bit(pool->marks, (address - pool->base) >> pool->shift);
}

static Bool is_garbage(Addr address, HeapBlock block, void *pool)
{
    (void)block;
    return is_unmarked(pool, address);
}

/* Among small blocks, whatever is not the start of one is marked from the outset. */
static Bool may_hold_garbage(const Pool *pool, Addr page)
{
    if (pool->shift == D_PAGE_BITS)
        return is_unmarked(pool, page);
    const ULong *const marks =
        pool->marks + (page - pool->base) / D_PAGE_SIZE * WORDS_PER_SMALL_PAGE;
    ULong marked = ~0ULL;
    for (UInt i = 0; i < WORDS_PER_SMALL_PAGE; i++)
        marked &= marks[i];
    return marked != ~0ULL;
}

/* Like the sweep itself, this looks at no block of a page that has no garbage. */
static void sweep_pool(const Pool *pool, const Node *node)
{
    for (Addr page = pool->base; page < pool->top; page += D_PAGE_SIZE) {
        const Addr first = page;
        while (page < pool->top && may_hold_garbage(pool, page))
            page += D_PAGE_SIZE;
        if (first < page)
            heap_free_where(RECORD_HEAP_GC, first, page, is_garbage, (void *)pool, node);
    }
}

Bool d_pools_sweep(Addr collector, const Node *node)
{
    const Gcx *const gcx = (const Gcx *)collector;
    if (!is_collector(gcx))
        return False;
    for (SizeT i = 0; i < gcx->count; i++)
        sweep_pool(gcx->pools[i], node);
    return True;
}

/* ---- Live blocks ---- */

Bool gc_has_heap(void)
{
    return last_collector && is_collector(last_collector) && last_collector->count &&
           core_can_read(last_collector->lowest, 1);
}

static Bool has_sound_bits(const Bits *bits, SizeT count)
{
    return !bits->words || (bits->count == count &&
                            core_can_read((Addr)bits->words, VG_ROUNDUP(count, WORD_BITS) / 8));
}

void gc_look(void)
{
    seen_collector = gc_has_heap() ? last_collector : NULL;
    for (SizeT i = 0; seen_collector && i < seen_collector->count; i++) {
        const Pool *const pool = seen_collector->pools[i];
        const SizeT size = pool->top - pool->base;
        if (pool->page_count != size / D_PAGE_SIZE ||
            !core_can_read((Addr)pool->page_bins, pool->page_count) ||
            !has_sound_bits(&pool->no_scan, pool->mark_count) ||
            !has_sound_bits(&pool->appendable, pool->mark_count) ||
            !has_sound_bits(&pool->no_interior, pool->mark_count) ||
            !has_sound_bits(&pool->is_pointer, size / sizeof(Addr)))
            seen_collector = NULL;
    }
}

static const Pool *pool_around(Addr address)
{
    SizeT low = 0;
    for (SizeT high = seen_collector ? seen_collector->count : 0; low < high;) {
        const SizeT middle = (low + high) / 2;
        const Pool *const pool = seen_collector->pools[middle];
        if (address < pool->base)
            high = middle;
        else if (address >= pool->top)
            low = middle + 1;
        else
            return pool;
    }
    return NULL;
}

/* A type's layout is its size and then its bits. Any word may be a pointer if there is none. */
static void read_layout(GcBlock *described, Addr block, const ULong *const *slot)
{
    if (!core_can_read((Addr)slot, sizeof *slot) || !core_can_read((Addr)*slot, sizeof **slot))
        return;
    const SizeT count = VG_ROUNDUP(**slot, sizeof(Addr)) / sizeof(Addr);
    if (count && **slot <= described->capacity &&
        core_can_read((Addr)(*slot + 1), VG_ROUNDUP(count, WORD_BITS) / 8)) {
        described->pointer_bits = *slot + 1;
        described->bits_start = block + described->prefix;
        described->bit_count = count;
    }
}

GcBlock gc_describe(Addr block, SizeT size)
{
    static const UShort bin_sizes[] = {16,  32,  48,  64,  96,   128,  176,
                                       256, 368, 512, 816, 1024, 1360, 2048};
    enum { FIRST_PAGE = sizeof bin_sizes / sizeof *bin_sizes, LATER_PAGE };
    const Pool *const pool = pool_around(block);
    if (!pool)
        return (GcBlock){.capacity = size, .is_scanned = True};
    const SizeT index = (block - pool->base) >> pool->shift;
    const SizeT page = (block - pool->base) / D_PAGE_SIZE;
    const UInt bin = pool->page_bins[page];
    SizeT capacity = bin < FIRST_PAGE ? bin_sizes[bin] : VG_ROUNDUP(size, D_PAGE_SIZE);
    while (bin == FIRST_PAGE && page + capacity / D_PAGE_SIZE < pool->page_count &&
           pool->page_bins[page + capacity / D_PAGE_SIZE] == LATER_PAGE)
        capacity += D_PAGE_SIZE;
    GcBlock described = {
        .capacity = VG_MAX(capacity, size),
        .prefix = bin == FIRST_PAGE && has_bit(pool->appendable.words, index) ? D_LEAST_PREFIX : 0,
        .is_scanned = !has_bit(pool->no_scan.words, index),
        .ignores_interior = bin == FIRST_PAGE && has_bit(pool->no_interior.words, index),
        .pointer_bits = pool->is_pointer.words,
        .bits_start = pool->base,
    };
    if (bin == FIRST_PAGE && pool->layouts && described.is_scanned)
        read_layout(&described, block, &pool->layouts[page]);
    return described;
}

Bool gc_may_be_pointer(const GcBlock *block, Addr location)
{
    const SizeT word = (location - block->bits_start) / sizeof(Addr);
    return !block->pointer_bits ||
           has_bit(block->pointer_bits, block->bit_count ? word % block->bit_count : word);
}
