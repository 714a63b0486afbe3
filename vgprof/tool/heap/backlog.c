#include "tool/heap/backlog.h"

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/calls/segment.h"
#include "tool/heap/vtable.h"

enum { CAPACITY = 128 };

#define FREED (~0UL)

typedef struct {
    Addr address;
    SizeT size;    /* or FREED */
    OriginKey key; /* for a free, it has the node that frees */
    ULong clock;
    Addr first_word; /* of a freed block */
    BlockPage *page;
} Entry;

static Entry entries[CAPACITY];
static Entry *next = entries;
static const Entry *end_of_room = entries;
static DisplacedHandler *close_displaced;

/* ---- Settling ---- */

static void settle_allocation(const Entry *entry)
{
    const HeapBlock block =
        accounting_allocate(entry->key, entry->address, entry->size, NULL, entry->clock);
    const HeapBlock displaced = block_table_put_in(entry->page, entry->address, block);
    if (UNLIKELY(displaced.birth))
        close_displaced(entry->address, displaced, entry->key, entry->clock);
}

static void settle_free(const Entry *entry)
{
    const HeapBlock block = block_table_take_from(entry->page, entry->address);
    if (UNLIKELY(!block.birth))
        return;
    const UInt type_name = block.size >= sizeof(Addr) ? vtable_type_for(entry->first_word) : 0;
    const Freeing freeing = accounting_freeing_by(node_at(entry->key.node), entry->clock);
    accounting_free(&(BlockState){entry->address, block, type_name, NULL, NULL}, &freeing, NULL);
}

/* The backlog is empty from the start, for the dump that a limit may cause on the way. */
OUT_OF_LINE FLATTENED static void settle_entries(void)
{
    const Entry *const end = next;
    next = entries;
    for (const Entry *entry = entries; entry < end; entry++) {
        if (entry->size == FREED)
            settle_free(entry);
        else
            settle_allocation(entry);
    }
}

void backlog_settle(void)
{
    end_of_room = entries;
    if (next != entries)
        settle_entries();
}

/* ---- Adding ---- */

void backlog_open(void)
{
    end_of_room = entries + CAPACITY;
}

static void add(BlockPage *page, OriginKey key, Addr address, SizeT size)
{
    Entry *const entry = next++;
    entry->address = address;
    entry->size = size;
    entry->key = key;
    entry->clock = clock_now();
    entry->page = page;
}

Bool backlog_try_allocation(const BlockTable *table, OriginKey origin, Addr address, SizeT size)
{
    BlockPage *const page = block_table_try_prepare(table, address, size);
    if (UNLIKELY(!page || next >= end_of_room))
        return False;
    add(page, origin, address, size);
    return True;
}

Bool backlog_try_free(const BlockTable *table, Addr address, const Node *node)
{
    BlockPage *const page = block_table_try_prepare(table, address, 0);
    if (UNLIKELY(!page || next >= end_of_room || !vtable_peek(address, &next->first_word)))
        return False;
    add(page, (OriginKey){.node = node_ref(node)}, address, FREED);
    return True;
}

/* ---- Events ---- */

/* The call may unmap a vtable that a first word points to. */
static void before_system_call(ThreadId id, UInt number, const UWord *arguments)
{
    (void)id, (void)number, (void)arguments;
    backlog_settle();
}

static void end_thread(ThreadId id)
{
    (void)id;
    backlog_settle();
}

void backlog_init(DisplacedHandler *handler)
{
    close_displaced = handler;
    static const Feature feature = {.before_system_call = before_system_call,
                                    .leave_thread = backlog_settle,
                                    .end_thread = end_thread};
    feature_register(&feature);
    segment_add_user(&(NodeUser){.before_record = backlog_settle, .before_move = backlog_settle});
}
