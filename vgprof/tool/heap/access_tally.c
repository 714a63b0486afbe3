#include "tool/heap/access_tally.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/calls/segment.h"
#include "tool/heap/access_stream.h"
#include "tool/heap/static_memory.h"

typedef struct Accessor {
    VgHashNode link; /* keyed by its address at run time */
    AccessSource source;
    UInt last_tally;
    StaticRange last_range;
} Accessor;

static VgHashTable *accessors;
static void (*empty_log)(void);

Accessor *access_tally_accessor(const Place *place)
{
    const Bool has_line = object_has_dwarf(place->object) && !place_is_stub(place);
    const Addr address = has_line ? place->address - place->bias : 0;
    const UInt object = has_line ? place->object->id : 0;
    Accessor *accessor = VG_(HT_lookup)(accessors, place->address);
    if (accessor && accessor->source.address == address && accessor->source.object == object)
        return accessor;
    VG_(HT_remove)(accessors, place->address);
    accessor = VG_(perm_malloc)(sizeof *accessor, _Alignof(Accessor));
    *accessor = (Accessor){.link.key = place->address, .source = {address, object}};
    VG_(HT_add_node)(accessors, accessor);
    return accessor;
}

void access_tally_add(const DetailedLogEntry *entry, const Datum *block)
{
    static const Datum stack = {.kind = RECORD_IN_STACK};
    static Accessor kernel;
    Accessor *const accessor = entry->accessor ? entry->accessor : &kernel;
    const UInt flags = entry->size_and_flags;
    const Datum *const datum = block ? block
                               : flags & ACCESS_IS_ON_STACK
                                   ? &stack
                                   : static_memory_find(entry->address, &accessor->last_range);
    const ULong offset = datum->size ? entry->address - datum->start : 0;
    const Bool is_large = datum->size > ACCESS_EXACT_OFFSETS;
    /* By whole words, since the processor would stall on reading them after narrower writes. */
    const AccessKey key = {
        .words = {(UWord)&accessor->source,
                  entry->context | (ULong)(flags % ACCESS_IS_ON_STACK) << 32,
                  datum->owner | (ULong)datum->kind << 32 | (ULong)datum->size_class << 40,
                  is_large ? ~0UL : offset}};
    AccessTally *const tally =
        access_table_find(&key, is_large ? 0 : offset, &accessor->last_tally);
    if (is_large)
        access_stream_add(tally, offset, datum->size, flags);
    else
        access_costs_add(tally->costs, flags);
}

static void settle(void)
{
    empty_log();
    access_stream_finish_runs();
}

static void drop_all(void)
{
    empty_log();
    access_stream_clear();
    access_table_clear();
}

void access_tally_init(void (*read_log)(void))
{
    empty_log = read_log;
    accessors = VG_(HT_construct)("vgprof.access_tally");
    drop_all();
    static_memory_init(read_log);
    segment_add_user(&(NodeUser){
        .before_record = settle, .record = access_table_record, .before_move = drop_all});
}
