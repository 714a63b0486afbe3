#include "tool/heap/access_tally.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/divisor.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/heap/static_memory.h"

enum { LEAST_BUCKETS = 1024 };

typedef struct Accessor {
    VgHashNode link; /* keyed by its address at run time */
    Addr address;    /* as in RecordAccess */
    UInt object;
    UInt last_tally;
    StaticRange last_range;
} Accessor;

typedef union {
    struct {
        const Accessor *accessor;
        NodeRef context;
        UInt size_and_flags;
        UInt owner;
        UShort phase; /* the offset within the period */
        UChar kind;
        UChar size_class;
    };
    ULong words[3];
} Key;

typedef struct {
    Key key;
    UInt next; /* in its bucket */
    ULong lowest;
    ULong highest;
    ULong step;
    ULong count;
    ULong first_level_misses;
    ULong last_level_misses;
} Tally;

static VgHashTable *accessors;
static Vector tallies; /* Tally, by id */
static Vector buckets; /* UInt */
static void (*empty_log)(void);

Accessor *access_tally_accessor(const Place *place)
{
    const Bool has_line = object_has_dwarf(place->object) && !place_is_stub(place);
    const Addr address = has_line ? place->address - place->bias : 0;
    const UInt object = has_line ? place->object->id : 0;
    Accessor *accessor = VG_(HT_lookup)(accessors, place->address);
    if (accessor && accessor->address == address && accessor->object == object)
        return accessor;
    VG_(HT_remove)(accessors, place->address);
    accessor = VG_(perm_malloc)(sizeof *accessor, _Alignof(Accessor));
    *accessor = (Accessor){.link.key = place->address, .address = address, .object = object};
    VG_(HT_add_node)(accessors, accessor);
    return accessor;
}

/* ---- Counting ---- */

static Tally *tally_numbered(UInt id)
{
    return VECTOR_AT(&tallies, Tally, id);
}

static Bool has_key(UInt id, const Key *key)
{
    const ULong *const words = tally_numbered(id)->key.words;
    return !((words[0] ^ key->words[0]) | (words[1] ^ key->words[1]) | (words[2] ^ key->words[2]));
}

static UInt *bucket_for(const Key *key)
{
    ULong hash = 0;
    for (UInt i = 0; i < sizeof key->words / sizeof *key->words; i++) {
        hash = (hash ^ key->words[i]) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 32;
    }
    return VECTOR_AT(&buckets, UInt, hash & (buckets.count - 1));
}

static void link_tally(UInt id)
{
    UInt *const bucket = bucket_for(&tally_numbered(id)->key);
    tally_numbered(id)->next = *bucket;
    *bucket = id;
}

static void make_buckets(UInt count)
{
    VECTOR_REACH(&buckets, UInt, count - 1);
    buckets.count = count;
    VG_(memset)(buckets.items, 0, count * sizeof(UInt));
    for (UInt id = 1; id < tallies.count; id++)
        link_tally(id);
}

OUT_OF_LINE static UInt add_tally(const Key *key, ULong offset)
{
    const UInt id = tallies.count;
    segment_charge(sizeof(Tally));
    *VECTOR_REACH(&tallies, Tally, id) = (Tally){.key = *key, .lowest = offset, .highest = offset};
    if (id < buckets.count)
        link_tally(id);
    else
        make_buckets(2 * buckets.count);
    return id;
}

static Tally *find_tally(Accessor *accessor, const Key *key, ULong offset)
{
    UInt id = accessor->last_tally;
    if (id >= tallies.count || !has_key(id, key)) {
        id = *bucket_for(key);
        while (id && !has_key(id, key))
            id = tally_numbered(id)->next;
        accessor->last_tally = id = id ? id : add_tally(key, offset);
    }
    return tally_numbered(id);
}

static void note_offset(Tally *tally, ULong offset)
{
    const ULong distance = VG_MAX(offset, tally->lowest) - VG_MIN(offset, tally->lowest);
    if (distance && (!tally->step || distance % tally->step))
        tally->step = common_divisor_with(tally->step, distance);
    tally->lowest = VG_MIN(tally->lowest, offset);
    tally->highest = VG_MAX(tally->highest, offset);
}

void access_tally_add(const DetailedLogEntry *entry, const Datum *block)
{
    static const Datum stack = {.kind = RECORD_IN_STACK};
    static Accessor kernel;
    Accessor *const accessor = entry->accessor ? entry->accessor : &kernel;
    const UInt flags = entry->plain.size_and_flags;
    const Datum *const datum =
        block ? block
        : flags & ACCESS_IS_ON_STACK
            ? &stack
            : static_memory_find(entry->plain.address, &accessor->last_range);
    const ULong offset = datum->period ? entry->plain.address - datum->start : 0;
    const ULong phase = offset < datum->period || !offset ? offset : offset % datum->period;
    const Key key = {.words = {(UWord)accessor,
                               entry->context | (ULong)(flags % ACCESS_IS_ON_STACK) << 32,
                               datum->owner | phase << 32 | (ULong)datum->kind << 48 |
                                   (ULong)datum->size_class << 56}};
    Tally *const tally = find_tally(accessor, &key, offset);
    if (offset != tally->lowest)
        note_offset(tally, offset);
    tally->count++;
    tally->first_level_misses += (flags & ACCESS_MISSED_FIRST_LEVEL) != 0;
    tally->last_level_misses += (flags & ACCESS_MISSED_LAST_LEVEL) != 0;
}

/* ---- Segments ---- */

static void record_all(void)
{
    for (UInt id = 1; id < tallies.count; id++) {
        const Tally *const tally = tally_numbered(id);
        const Key *const key = &tally->key;
        const Node *const context = node_at(key->context);
        if (context == tree_nowhere() || context->kind == RECORD_ROOT)
            continue;
        const RecordAccess record = {
            .instruction = key->accessor->address,
            .lowest = tally->lowest,
            .highest = tally->highest,
            .step = tally->step,
            .count = tally->count,
            .first_level_misses = tally->first_level_misses,
            .last_level_misses = tally->last_level_misses,
            .object = key->accessor->object,
            .node = tree_number(context),
            .size = key->size_and_flags & ACCESS_SIZE_MASK,
            .owner = key->owner,
            .kind = key->kind,
            .size_class = key->size_class,
            .flags = key->size_and_flags >> ACCESS_SIZE_BITS,
        };
        recorder_add_item(RECORD_ACCESSES, &record, sizeof record);
    }
}

static void drop_all(void)
{
    empty_log();
    tallies.count = 0;
    VECTOR_REACH(&tallies, Tally, 0);
    make_buckets(LEAST_BUCKETS);
}

void access_tally_init(void (*read_log)(void))
{
    empty_log = read_log;
    accessors = VG_(HT_construct)("vgprof.access_tally");
    drop_all();
    static_memory_init(read_log);
    segment_add_user(
        &(NodeUser){.before_record = read_log, .record = record_all, .before_move = drop_all});
}
