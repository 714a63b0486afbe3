#include "tool/heap/heap.h"

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/vector.h"
#include "tool/code/hook.h"
#include "tool/heap/backlog.h"
#include "tool/heap/timeline.h"
#include "tool/heap/type_name.h"
#include "tool/heap/vtable.h"
#include "tool/heap/watcher.h"

WatchKind heap_call_watch;
const HeapWatcher *heap_watcher;

/* A block between heap_detach and the end of its call. A nested block stays where it is meanwhile.
 */
typedef struct {
    Addr address;
    HeapBlock block;
    Usage usage;
    Bool is_nested;
} DetachedBlock;

static BlockTable tables[RECORD_HEAP_COUNT];
static Vector detached; /* DetachedBlock */

/* ---- Allocating and freeing ---- */

void heap_settle(void)
{
    backlog_settle();
}

static Bool is_collected_by_d(RecordHeap heap)
{
    return heap == RECORD_HEAP_GC && hook_shown_flags() & RECORD_SAW_GC;
}

/* D's blocks have their types from the runtime. */
static Bool may_show_type(RecordHeap heap)
{
    return !is_collected_by_d(heap);
}

static UInt type_shown(RecordHeap heap, Addr address, HeapBlock block)
{
    return may_show_type(heap) ? vtable_type_of(address, block.size) : 0;
}

static void close_block(Addr address, HeapBlock block, UInt type_name, const Node *node,
                        ULong clock)
{
    BlockState entry = {address, block, type_name, NULL, NULL};
    Usage usage;
    if (UNLIKELY(access_is_counted)) {
        usage = access_close_at(address);
        entry.usage = &usage;
    }
    const Freeing freeing = accounting_freeing_by(node, clock);
    accounting_free(&entry, &freeing, NULL);
}

/* The block has gone unseen, and another has its address. */
OUT_OF_LINE static void close_displaced(Addr address, HeapBlock block, OriginKey successor,
                                        ULong clock)
{
    close_block(address, block, 0, node_at(successor.node), clock);
    if (successor.heap == RECORD_HEAP_C)
        hook_show(RECORD_FREES_UNSEEN);
    else if (is_collected_by_d(successor.heap))
        hook_show(RECORD_GC_DEATHS_UNKNOWN);
}

static inline void put(OriginKey origin, Addr address, HeapBlock block)
{
    const HeapBlock displaced = block_table_put(&tables[origin.heap], address, block);
    if (UNLIKELY(displaced.birth))
        close_displaced(address, displaced, origin, clock_now());
    if (UNLIKELY(access_is_counted) && origin.heap == RECORD_HEAP_C)
        access_open_plain(address, block);
    else if (UNLIKELY(access_is_counted))
        access_open(address, block, False);
}

/* Blocks cannot wait if someone looks at them as they come and go, or if some are nested. */
static void open_backlog(void)
{
    if (!access_is_counted && !accounting_is_observed() && !nested_is_in_use() && !heap_watcher)
        backlog_open();
}

OUT_OF_LINE FLATTENED static void allocate_now(OriginKey origin, Addr address, SizeT size)
{
    heap_settle();
    if (size >> BLOCK_SIZE_BITS)
        return; /* more than Valgrind can map */
    HEAP_WATCHER_CALL(before_allocation, address, size, origin.is_resize);
    put(origin, address, accounting_allocate(origin, address, size, NULL, clock_now()));
    open_backlog();
}

void heap_allocate(OriginKey origin, Addr address, SizeT size)
{
    if (!backlog_try_allocation(&tables[origin.heap], origin, address, size))
        allocate_now(origin, address, size);
}

Bool heap_prepare_carving(Addr address, SizeT size, const Node *node)
{
    heap_settle();
    Bool overlaps = nested_around(address) != NULL;
    for (UInt heap = 0; heap < RECORD_HEAP_COUNT && !overlaps; heap++) {
        const Addr start = block_table_find(&tables[heap], address, address + VG_MAX(size, 1));
        overlaps = start != 0;
        if (overlaps)
            nested_adopt(heap, start, block_table_take(&tables[heap], start), node);
    }
    return overlaps;
}

static NestedBlock *outermost_nested_at(RecordHeap heap, Addr address)
{
    NestedBlock *found = NULL;
    for (NestedBlock *nested = nested_around(address); nested && nested->start == address;
         nested = nested->parent)
        if (nested->heap == heap)
            found = nested;
    return found && !found->is_detached ? found : NULL;
}

OUT_OF_LINE HeapBlock heap_find(RecordHeap heap, Addr address)
{
    heap_settle();
    const HeapBlock block = block_table_get(&tables[heap], address);
    const NestedBlock *const nested = block.birth ? NULL : outermost_nested_at(heap, address);
    return nested ? nested->block : block;
}

OUT_OF_LINE FLATTENED Bool heap_free(RecordHeap heap, Addr address, const Node *node)
{
    heap_settle();
    HEAP_WATCHER_CALL(before_free, address, block_table_get(&tables[heap], address).size);
    const HeapBlock block = block_table_take(&tables[heap], address);
    if (block.birth) {
        close_block(address, block, type_shown(heap, address, block), node, clock_now());
        return True;
    }
    NestedBlock *const nested = outermost_nested_at(heap, address);
    if (nested)
        nested_close(nested, node);
    return nested != NULL;
}

OUT_OF_LINE static void free_now(Addr address, const Node *node)
{
    heap_free(RECORD_HEAP_C, address, node);
    open_backlog();
}

void heap_free_soon(Addr address, const Node *node)
{
    if (!backlog_try_free(&tables[RECORD_HEAP_C], address, node))
        free_now(address, node);
}

typedef struct {
    BlockVisitor *is_dead;
    void *context;
    const Node *node;
    Bool reads_types;
} Sweep;

FLATTENED static Bool close_if_dead(Addr address, HeapBlock block, void *context)
{
    const Sweep *const sweep = context;
    if (sweep->is_dead && !sweep->is_dead(address, block, sweep->context))
        return False;
    close_block(address, block, sweep->reads_types ? vtable_type_of(address, block.size) : 0,
                sweep->node, clock_now());
    return True;
}

void heap_free_where(RecordHeap heap, Addr start, Addr end, BlockVisitor *is_dead, void *context,
                     const Node *node)
{
    heap_settle();
    if (node)
        HEAP_WATCHER_CALL(before_free, 0, ~0UL);
    Sweep sweep = {is_dead, context, node, node && heap == RECORD_HEAP_GC && may_show_type(heap)};
    block_table_visit(&tables[heap], start, end, close_if_dead, &sweep);
    Addr next = start;
    for (NestedBlock *nested; (nested = nested_after(next)) && nested->start < end;) {
        next = nested_end(nested);
        if (nested->heap == heap && nested->start >= start && !nested->is_detached &&
            (!is_dead || is_dead(nested->start, nested->block, context)))
            nested_close(nested, node);
    }
}

/* ---- Blocks whose fate is open ---- */

HeapBlock heap_detach(RecordHeap heap, Addr address)
{
    if (!address)
        return (HeapBlock){0};
    heap_settle();
    HEAP_WATCHER_CALL(before_free, address, block_table_get(&tables[heap], address).size);
    DetachedBlock entry = {.address = address, .block = block_table_take(&tables[heap], address)};
    NestedBlock *const nested = entry.block.birth ? NULL : outermost_nested_at(heap, address);
    if (nested) {
        entry.block = nested->block;
        entry.is_nested = nested->is_detached = True;
    } else if (entry.block.birth && access_is_counted) {
        entry.usage = access_close_at(address);
    }
    if (entry.block.birth)
        *VECTOR_REACH(&detached, DetachedBlock, detached.count) = entry;
    return entry.block;
}

/* The result has no block if a fork has come in between. */
static DetachedBlock release(HeapBlock block)
{
    for (UInt i = detached.count; i-- > 0;) {
        const DetachedBlock entry = *VECTOR_AT(&detached, DetachedBlock, i);
        if (entry.block.birth == block.birth) {
            *VECTOR_AT(&detached, DetachedBlock, i) =
                *VECTOR_AT(&detached, DetachedBlock, --detached.count);
            return entry;
        }
    }
    return (DetachedBlock){0};
}

/* NULL if it has gone with its pool meanwhile. */
static NestedBlock *nested_block_of(const DetachedBlock *entry)
{
    NestedBlock *nested = entry->is_nested ? nested_around(entry->address) : NULL;
    while (nested && nested->block.birth != entry->block.birth)
        nested = nested->parent;
    return nested;
}

static Bool is_plain(const DetachedBlock *entry)
{
    return entry->block.birth && !entry->is_nested;
}

static BlockState state_of(const DetachedBlock *entry)
{
    return (BlockState){entry->address, entry->block, 0, NULL, &entry->usage};
}

void heap_reattach(Addr address, HeapBlock block)
{
    heap_settle();
    const DetachedBlock entry = release(block);
    NestedBlock *const nested = nested_block_of(&entry);
    if (nested)
        nested->is_detached = False;
    if (!is_plain(&entry))
        return;
    put(origin_key(block_origin(&block)), address, block);
    if (access_is_counted)
        access_restore(access_find(address), &entry.usage);
}

void heap_free_detached(HeapBlock block, const Node *node, SizeT kept)
{
    heap_settle();
    DetachedBlock entry = release(block);
    entry.usage.read += access_is_counted ? kept : 0;
    const Freeing freeing = accounting_freeing_by(node, clock_now());
    const BlockState closed = state_of(&entry);
    NestedBlock *const nested = nested_block_of(&entry);
    if (nested)
        nested_close(nested, node);
    if (is_plain(&entry))
        accounting_free(&closed, &freeing, NULL);
}

/* A block that holds a pool is freed with its pool's blocks, as by realloc. */
void heap_extend(OriginKey origin, Addr address, SizeT size)
{
    heap_settle();
    const HeapBlock old = block_table_get(&tables[origin.heap], address);
    if (!old.birth || old.size > size) {
        heap_free(origin.heap, address, node_at(origin.node));
        heap_allocate(origin, address, size);
        return;
    }
    const DetachedBlock entry = release(heap_detach(origin.heap, address));
    const BlockState closed = state_of(&entry);
    const Freeing uncounted = {node_at(origin.node), .time = accounting_level().time};
    accounting_free(&closed, &uncounted, NULL);
    HEAP_WATCHER_CALL(before_allocation, address, size, True);
    put(origin, address, accounting_extend(origin, address, size, old.size));
}

/* ---- All blocks ---- */

/* A block's type is read from its first word, which is rarely in the processor's cache. So each
 * block waits in a ring while that word is loaded. */
enum { RING_SIZE = 32 };

typedef struct {
    RecordHeap heap;
    UInt oldest;
    Addr addresses[RING_SIZE];
    HeapBlock blocks[RING_SIZE];
} Ring;

/* Takes a block in, and tallies the one that has waited longest. */
FLATTENED static Bool turn_ring(Addr new_address, HeapBlock new_block, void *context)
{
    Ring *const ring = context;
    const UInt place = ring->oldest++ % RING_SIZE;
    const Addr address = ring->addresses[place];
    const HeapBlock block = ring->blocks[place];
    __builtin_prefetch((const void *)new_address);
    ring->addresses[place] = new_address;
    ring->blocks[place] = new_block;
    if (block.birth) {
        const Usage usage = access_is_counted ? access_usage_at(address) : (Usage){0};
        const UInt type_name = type_shown(ring->heap, address, block);
        accounting_tally_live(
            &(BlockState){address, block, type_name, NULL, access_is_counted ? &usage : NULL});
    }
    return False;
}

static void tally_live_blocks(void)
{
    heap_settle();
    for (Ring ring = {0}; ring.heap < RECORD_HEAP_COUNT; ring.heap++) {
        block_table_visit(&tables[ring.heap], 0, ~0UL, turn_ring, &ring);
        for (UInt i = 0; i < RING_SIZE; i++)
            turn_ring(0, (HeapBlock){0}, &ring);
    }
    nested_tally_live_blocks();
    for (UInt i = 0; i < detached.count; i++) {
        DetachedBlock *const entry = VECTOR_AT(&detached, DetachedBlock, i);
        const BlockState live = state_of(entry);
        if (is_plain(entry))
            accounting_tally_live(&live);
        entry->usage.read = entry->usage.written = 0;
    }
}

typedef struct {
    RecordHeap heap;
    LiveBlockVisitor *visit;
    void *context;
} LiveWalk;

static Bool visit_live_block(Addr address, HeapBlock block, void *context)
{
    const LiveWalk *const walk = context;
    const BlockState state = {address, block, type_shown(walk->heap, address, block), NULL, NULL};
    walk->visit(&state, False, walk->context);
    return False;
}

void heap_visit_live_blocks(LiveBlockVisitor *visit, void *context)
{
    heap_settle();
    for (LiveWalk walk = {0, visit, context}; walk.heap < RECORD_HEAP_COUNT; walk.heap++)
        block_table_visit(&tables[walk.heap], 0, ~0UL, visit_live_block, &walk);
    nested_visit_live_blocks(visit, context);
    for (UInt i = 0; i < detached.count; i++) {
        const DetachedBlock *const entry = VECTOR_AT(&detached, DetachedBlock, i);
        const BlockState live = state_of(entry);
        if (is_plain(entry))
            visit(&live, True, context);
    }
}

/* A forked child has none of its parent's blocks. */
static void forget_all(ThreadId id)
{
    (void)id;
    while (detached.count)
        heap_free_detached(VECTOR_AT(&detached, DetachedBlock, 0)->block, NULL, 0);
    for (RecordHeap heap = 0; heap < RECORD_HEAP_COUNT; heap++)
        heap_free_where(heap, 0, ~0UL, NULL, NULL, NULL);
}

void heap_describe(RecordProcess *process)
{
    heap_settle();
    accounting_describe(process);
}

static void zero(void)
{
    heap_settle();
    accounting_zero();
}

static void record(void)
{
    type_name_record_all();
    timeline_record();
}

static void unmap(Addr start, SizeT size)
{
    (void)start, (void)size;
    vtable_forget_mappings();
}

void heap_init(void)
{
    static const Feature feature = {.prepare_dump = tally_live_blocks,
                                    .record = record,
                                    .zero = zero,
                                    .start_child = forget_all,
                                    .unmap = unmap,
                                    .protect = vtable_forget_mappings};
    feature_register(&feature);
    /* Each of these adds to the next before a segment is written. */
    backlog_init(close_displaced);
    accounting_init();
    origin_init();
    history_init();
}
