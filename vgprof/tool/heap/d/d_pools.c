#include "tool/heap/d/d_pools.h"

#include <pub_tool_libcbase.h>

#include "tool/core/memory.h"
#include "tool/heap/heap.h"

/* The fields of core.internal.gc.impl.conservative.gc that are read here. */
typedef struct {
    Addr base;
    Addr top;
    UWord index;
    const ULong *marks;
    SizeT mark_count;
    UChar other_fields[140];
    UInt shift; /* from an offset to its mark's index */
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
            heap_free_where(RECORD_HEAP_GC, listed->base, listed->top, is_any_block, NULL, node);
            return True;
        }
    }
    return False;
}

/* ---- The sweep ---- */

static Bool is_unmarked(const Pool *pool, Addr address)
{
    const SizeT index = (address - pool->base) >> pool->shift;
    return !(pool->marks[index / WORD_BITS] >> index % WORD_BITS & 1);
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
