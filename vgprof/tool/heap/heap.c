#include "tool/heap/heap.h"

#include "tool/base/vector.h"
#include "tool/heap/block_type.h"

/* A block between heap_take and the end of its call. A nest stays where it is meanwhile. */
typedef struct {
    Addr address;
    Block block;
    Usage usage;
    Bool is_nest;
} Taken;

static BlockTable tables[RECORD_HEAP_COUNT];
static Vector taken; /* Taken */

/* ---- Allocating and freeing ---- */

static UInt type_shown(RecordHeap heap, Addr address, Block block)
{
    return heap == RECORD_HEAP_GC ? 0 : block_type_observe(address, block.size);
}

static inline void close_block(Addr address, Block block, UInt type_name, const Node *node)
{
    LedgerEntry entry = {address, block, type_name, NULL, NULL};
    Usage usage;
    if (UNLIKELY(access_is_counted)) {
        usage = access_close(access_find(address), 0);
        entry.usage = &usage;
    }
    ledger_close(&entry, node, NULL);
}

static inline Bool put(RecordHeap heap, Addr address, Block block, NodeRef node)
{
    const Block displaced = block_table_put(&tables[heap], address, block);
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
    return put(origin.heap, address, ledger_open(origin, address, size, NULL), origin.node);
}

Bool heap_prepare_carving(Addr address, SizeT size, const Node *node)
{
    Bool overlaps = nest_around(address) != NULL;
    for (UInt heap = 0; heap < RECORD_HEAP_COUNT && !overlaps; heap++) {
        const Addr start = block_table_find(&tables[heap], address, address + VG_MAX(size, 1));
        overlaps = start != 0;
        if (overlaps)
            nest_adopt(heap, start, block_table_take(&tables[heap], start), node);
    }
    return overlaps;
}

static Nest *outermost_nest_at(RecordHeap heap, Addr address)
{
    Nest *found = NULL;
    for (Nest *nest = nest_around(address); nest && nest->start == address; nest = nest->parent)
        if (nest->heap == heap)
            found = nest;
    return found && !found->is_taken ? found : NULL;
}

Block heap_find(RecordHeap heap, Addr address)
{
    const Block block = block_table_get(&tables[heap], address);
    const Nest *const nest = block.birth ? NULL : outermost_nest_at(heap, address);
    return nest ? nest->block : block;
}

Bool heap_free(RecordHeap heap, Addr address, const Node *node)
{
    const Block block = block_table_take(&tables[heap], address);
    if (block.birth) {
        close_block(address, block, type_shown(heap, address, block), node);
        return True;
    }
    Nest *const nest = outermost_nest_at(heap, address);
    if (nest)
        nest_close(nest, node);
    return nest != NULL;
}

typedef struct {
    BlockVisitor *is_dead;
    void *context;
    const Node *node;
} Sweep;

static Bool close_if_dead(Addr address, Block block, void *context)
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
    for (Nest *nest; (nest = nest_after(next)) && nest->start < end;) {
        next = nest_end(nest);
        if (nest->heap == heap && nest->start >= start && !nest->is_taken &&
            (!is_dead || is_dead(nest->start, nest->block, context)))
            nest_close(nest, node);
    }
}

/* ---- Blocks whose fate is open ---- */

Block heap_take(RecordHeap heap, Addr address)
{
    Taken entry = {.address = address, .block = block_table_take(&tables[heap], address)};
    Nest *const nest = entry.block.birth ? NULL : outermost_nest_at(heap, address);
    if (nest) {
        entry.block = nest->block;
        entry.is_nest = nest->is_taken = True;
    } else if (entry.block.birth && access_is_counted) {
        entry.usage = access_close(access_find(address), 0);
    }
    if (entry.block.birth)
        *VECTOR_REACH(&taken, Taken, taken.count) = entry;
    return entry.block;
}

/* The result has no block if heap_forget_all has come in between. */
static Taken release(Block block)
{
    for (UInt i = taken.count; i-- > 0;) {
        const Taken entry = *VECTOR_AT(&taken, Taken, i);
        if (entry.block.birth == block.birth) {
            *VECTOR_AT(&taken, Taken, i) = *VECTOR_AT(&taken, Taken, --taken.count);
            return entry;
        }
    }
    return (Taken){0};
}

/* NULL if it has gone with its pool meanwhile. */
static Nest *nest_of(const Taken *entry)
{
    Nest *nest = entry->is_nest ? nest_around(entry->address) : NULL;
    while (nest && nest->block.birth != entry->block.birth)
        nest = nest->parent;
    return nest;
}

static Bool is_plain(const Taken *entry)
{
    return entry->block.birth && !entry->is_nest;
}

static LedgerEntry entry_for(const Taken *entry)
{
    return (LedgerEntry){entry->address, entry->block, 0, NULL, &entry->usage};
}

void heap_put_back(RecordHeap heap, Addr address, Block block)
{
    const Taken entry = release(block);
    Nest *const nest = nest_of(&entry);
    if (nest)
        nest->is_taken = False;
    if (!is_plain(&entry))
        return;
    put(heap, address, block, origin_key(block_origin(&block)).node);
    if (access_is_counted)
        access_restore(access_find(address), &entry.usage);
}

void heap_retire(Block block, const Node *node, SizeT kept)
{
    Taken entry = release(block);
    entry.usage.read += access_is_counted ? kept : 0;
    const LedgerEntry closed = entry_for(&entry);
    Nest *const nest = nest_of(&entry);
    if (nest)
        nest_close(nest, node);
    if (is_plain(&entry))
        ledger_close(&closed, node, NULL);
}

/* ---- All blocks ---- */

static Bool tally_live_block(Addr address, Block block, void *heap)
{
    const Usage usage = access_usage(access_is_counted ? access_find(address) : 0);
    const UInt type_name = type_shown(*(const RecordHeap *)heap, address, block);
    ledger_tally_live(&(LedgerEntry){address, block, type_name, NULL, &usage});
    return False;
}

void heap_tally_live_blocks(void)
{
    for (RecordHeap heap = 0; heap < RECORD_HEAP_COUNT; heap++)
        block_table_visit(&tables[heap], 0, ~0UL, tally_live_block, &heap);
    nest_tally_live_blocks();
    for (UInt i = 0; i < taken.count; i++) {
        Taken *const entry = VECTOR_AT(&taken, Taken, i);
        const LedgerEntry live = entry_for(entry);
        if (is_plain(entry))
            ledger_tally_live(&live);
        entry->usage.read = entry->usage.written = 0;
    }
}

void heap_forget_all(void)
{
    while (taken.count)
        heap_retire(VECTOR_AT(&taken, Taken, 0)->block, NULL, 0);
    for (RecordHeap heap = 0; heap < RECORD_HEAP_COUNT; heap++)
        heap_free_where(heap, 0, ~0UL, NULL, NULL, NULL);
}
