#include "tool/heap.h"

#include "tool/block_type.h"
#include "tool/thread.h"
#include "tool/timeline.h"

static BlockTable tables[RECORD_HEAP_COUNT];
static ULong live_bytes;
static ULong peak_bytes;
static ULong peak_time;
static ULong period_start;
static ULong last_birth;

/* The clock, pushed on where needed so that no two blocks have the same birth. */
static ULong now(void)
{
    return VG_MAX(cpu.clock, last_birth);
}

static void add_to(RecordAmount *amount, SizeT size)
{
    amount->blocks++;
    amount->bytes += size;
}

static ULong greatest_common_divisor(ULong a, ULong b)
{
    while (b) {
        const ULong rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void note_size(RecordTally *tally, SizeT size)
{
    if (!tally->ended.blocks || size < tally->smallest)
        tally->smallest = size;
    tally->largest = VG_MAX(tally->largest, size);
    if (size != tally->common_divisor && tally->common_divisor != 1)
        tally->common_divisor = greatest_common_divisor(size, tally->common_divisor);
}

static void tally_block(Block block, const Node *freeing_node, UInt type_name)
{
    RecordTally *const tally =
        origin_tally(block_origin(&block), freeing_node, type_name, block.size);
    note_size(tally, block.size);
    add_to(&tally->ended, block.size);
    if (block.birth > period_start) {
        add_to(&tally->allocated, block.size);
        tally->lifetimes += now() - block.birth;
        tally->temporary_blocks += freeing_node && block.birth == running_thread->last_birth;
    }
    if (block.birth <= peak_time) {
        if (tally->peak_time != peak_time)
            tally->at_peak = (RecordAmount){0};
        tally->peak_time = peak_time;
        add_to(&tally->at_peak, block.size);
    }
}

static void retire(Block block, const Node *node, UInt type_name)
{
    tally_block(block, node, type_name);
    origin_release(block_origin(&block));
    timeline_note(now(), live_bytes, live_bytes - block.size);
    live_bytes -= block.size;
}

void heap_retire(Block block, const Node *node)
{
    retire(block, node, 0);
}

Bool heap_put_back(RecordHeap heap, Addr address, Block block)
{
    const Block displaced = block_table_put(&tables[heap], address, block);
    if (UNLIKELY(displaced.birth))
        heap_retire(displaced, node_at(origin_key(block_origin(&block)).node));
    return !displaced.birth;
}

Bool heap_allocate(OriginKey origin, Addr address, SizeT size)
{
    if (size >> BLOCK_SIZE_BITS)
        return True; /* more than Valgrind can map */
    const ULong birth = VG_MAX(cpu.clock, last_birth + 1);
    const Bool was_free =
        heap_put_back(origin.heap, address, block_new(size, origin_hold(origin), birth));
    last_birth = running_thread->last_birth = birth;
    timeline_note(birth, live_bytes, live_bytes + size);
    live_bytes += size;
    if (live_bytes > peak_bytes) {
        peak_bytes = live_bytes;
        peak_time = birth;
    }
    return was_free;
}

Block heap_find(RecordHeap heap, Addr address)
{
    const Block block = block_table_take(&tables[heap], address);
    if (block.birth)
        block_table_put(&tables[heap], address, block);
    return block;
}

Block heap_take(RecordHeap heap, Addr address)
{
    return block_table_take(&tables[heap], address);
}

Bool heap_free(RecordHeap heap, Addr address, const Node *node)
{
    const Block block = heap_take(heap, address);
    if (block.birth)
        retire(block, node, heap == RECORD_HEAP_GC ? 0 : block_type_observe(address, block.size));
    return block.birth != 0;
}

typedef struct {
    BlockVisitor *is_dead;
    void *context;
    const Node *node;
} Sweep;

static Bool retire_if_dead(Addr address, Block block, void *context)
{
    const Sweep *const sweep = context;
    if (!sweep->is_dead(address, block, sweep->context))
        return False;
    heap_retire(block, sweep->node);
    return True;
}

void heap_free_where(RecordHeap heap, Addr start, Addr end, BlockVisitor *is_dead, void *context,
                     const Node *node)
{
    Sweep sweep = {is_dead, context, node};
    block_table_visit(&tables[heap], start, end, retire_if_dead, &sweep);
}

static void visit_all(BlockVisitor *visit)
{
    for (UInt heap = 0; heap < RECORD_HEAP_COUNT; heap++)
        block_table_visit(&tables[heap], 0, ~0UL, visit, NULL);
}

static Bool tally_live_block(Addr address, Block block, void *context)
{
    (void)context;
    const Bool is_collected = origin_key(block_origin(&block)).heap == RECORD_HEAP_GC;
    tally_block(block, NULL, is_collected ? 0 : block_type_observe(address, block.size));
    return False;
}

void heap_tally_live_blocks(void)
{
    visit_all(tally_live_block);
    timeline_note(now(), live_bytes, live_bytes);
}

void heap_describe(RecordProcess *process)
{
    process->start_time = period_start;
    process->end_time = now();
    process->peak_time = peak_time;
    process->peak_bytes = peak_bytes;
}

void heap_zero(void)
{
    last_birth = period_start = peak_time = now();
    peak_bytes = live_bytes;
    timeline_restart(period_start, live_bytes);
}

static Bool forget_block(Addr address, Block block, void *context)
{
    (void)address, (void)context;
    origin_release(block_origin(&block));
    live_bytes -= block.size;
    return True;
}

void heap_forget_all(void)
{
    visit_all(forget_block);
}
