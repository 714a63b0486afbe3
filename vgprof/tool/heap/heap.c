#include "tool/heap/heap.h"

#include "tool/base/feature.h"
#include "tool/base/vector.h"
#include "tool/heap/timeline.h"
#include "tool/heap/type_name.h"
#include "tool/heap/vtable.h"

WatchKind heap_call_watch;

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

static UInt type_shown(RecordHeap heap, Addr address, HeapBlock block)
{
    return heap == RECORD_HEAP_GC ? 0 : vtable_type_of(address, block.size);
}

static inline void close_block(Addr address, HeapBlock block, UInt type_name, const Node *node)
{
    BlockState entry = {address, block, type_name, NULL, NULL};
    Usage usage;
    if (UNLIKELY(access_is_counted)) {
        usage = access_close(access_find(address), 0);
        entry.usage = &usage;
    }
    accounting_free(&entry, node, NULL);
}

static inline Bool put(RecordHeap heap, Addr address, HeapBlock block, NodeRef node)
{
    const HeapBlock displaced = block_table_put(&tables[heap], address, block);
    if (UNLIKELY(displaced.birth))
        close_block(address, displaced, 0, node_at(node));
    if (UNLIKELY(access_is_counted))
        access_open(address, block.size, False);
    return !displaced.birth;
}

Bool heap_allocate(OriginKey origin, Addr address, SizeT size)
{
    if (size >> BLOCK_SIZE_BITS)
        return True; /* more than Valgrind can map */
    return put(origin.heap, address, accounting_allocate(origin, address, size, NULL), origin.node);
}

Bool heap_prepare_carving(Addr address, SizeT size, const Node *node)
{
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

HeapBlock heap_find(RecordHeap heap, Addr address)
{
    const HeapBlock block = block_table_get(&tables[heap], address);
    const NestedBlock *const nested = block.birth ? NULL : outermost_nested_at(heap, address);
    return nested ? nested->block : block;
}

Bool heap_free(RecordHeap heap, Addr address, const Node *node)
{
    const HeapBlock block = block_table_take(&tables[heap], address);
    if (block.birth) {
        close_block(address, block, type_shown(heap, address, block), node);
        return True;
    }
    NestedBlock *const nested = outermost_nested_at(heap, address);
    if (nested)
        nested_close(nested, node);
    return nested != NULL;
}

typedef struct {
    BlockVisitor *is_dead;
    void *context;
    const Node *node;
} Sweep;

static Bool close_if_dead(Addr address, HeapBlock block, void *context)
{
    const Sweep *const sweep = context;
    if (sweep->is_dead && !sweep->is_dead(address, block, sweep->context))
        return False;
    close_block(address, block, 0, sweep->node);
    return True;
}

void heap_free_where(RecordHeap heap, Addr start, Addr end, BlockVisitor *is_dead, void *context,
                     const Node *node)
{
    Sweep sweep = {is_dead, context, node};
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
    DetachedBlock entry = {.address = address, .block = block_table_take(&tables[heap], address)};
    NestedBlock *const nested = entry.block.birth ? NULL : outermost_nested_at(heap, address);
    if (nested) {
        entry.block = nested->block;
        entry.is_nested = nested->is_detached = True;
    } else if (entry.block.birth && access_is_counted) {
        entry.usage = access_close(access_find(address), 0);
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

void heap_reattach(RecordHeap heap, Addr address, HeapBlock block)
{
    const DetachedBlock entry = release(block);
    NestedBlock *const nested = nested_block_of(&entry);
    if (nested)
        nested->is_detached = False;
    if (!is_plain(&entry))
        return;
    put(heap, address, block, origin_key(block_origin(&block)).node);
    if (access_is_counted)
        access_restore(access_find(address), &entry.usage);
}

void heap_free_detached(HeapBlock block, const Node *node, SizeT kept)
{
    DetachedBlock entry = release(block);
    entry.usage.read += access_is_counted ? kept : 0;
    const BlockState closed = state_of(&entry);
    NestedBlock *const nested = nested_block_of(&entry);
    if (nested)
        nested_close(nested, node);
    if (is_plain(&entry))
        accounting_free(&closed, node, NULL);
}

/* ---- All blocks ---- */

static Bool tally_live_block(Addr address, HeapBlock block, void *heap)
{
    const Usage usage = access_usage(access_is_counted ? access_find(address) : 0);
    const UInt type_name = type_shown(*(const RecordHeap *)heap, address, block);
    accounting_tally_live(&(BlockState){address, block, type_name, NULL, &usage});
    return False;
}

static void tally_live_blocks(void)
{
    for (RecordHeap heap = 0; heap < RECORD_HEAP_COUNT; heap++)
        block_table_visit(&tables[heap], 0, ~0UL, tally_live_block, &heap);
    nested_tally_live_blocks();
    for (UInt i = 0; i < detached.count; i++) {
        DetachedBlock *const entry = VECTOR_AT(&detached, DetachedBlock, i);
        const BlockState live = state_of(entry);
        if (is_plain(entry))
            accounting_tally_live(&live);
        entry->usage.read = entry->usage.written = 0;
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
    static const Feature feature = {tally_live_blocks, record, accounting_zero, forget_all, unmap};
    feature_register(&feature);
    origin_init();
}
