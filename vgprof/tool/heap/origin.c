#include "tool/heap/origin.h"

#include <pub_tool_libcbase.h>

#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"
#include "tool/heap/block_table.h"

typedef struct {
    OriginKey key; /* its node is 0 if the id is spare */
    UInt next;     /* in its bucket, or among the spare ids */
    UInt last_tally;
    Bool is_counted;
    ULong holders;
} Origin;

typedef struct {
    RecordTally record; /* with a NodeRef for its freeing node */
    UInt size_class;
    UInt next;
} Tally;

/* Chained hash tables of ids; the core's would take a call and a division for each block. */
static Vector origins;        /* Origin, by id */
static Vector origin_buckets; /* UInt */
static UInt spare_origin;
static Vector tallies;       /* Tally, by id */
static Vector tally_buckets; /* UInt */

enum { LEAST_BUCKETS = 1024 };

static Origin *origin_numbered(UInt id)
{
    return VECTOR_AT(&origins, Origin, id);
}

static Tally *tally_numbered(UInt id)
{
    return VECTOR_AT(&tallies, Tally, id);
}

static UInt *bucket_in(const Vector *buckets, ULong key)
{
    const ULong hash = hash_word(key);
    return VECTOR_AT(buckets, UInt, (hash >> 32) & (buckets->count - 1));
}

static void reset_buckets(Vector *buckets, UInt entries)
{
    UInt count = LEAST_BUCKETS;
    while (count <= entries)
        count *= 2;
    VECTOR_REACH(buckets, UInt, count - 1);
    buckets->count = count;
    VG_(memset)(buckets->items, 0, count * sizeof(UInt));
}

/* ---- Origins ---- */

static ULong word_of(OriginKey key)
{
    const union {
        OriginKey key;
        ULong word;
    } both = {key};
    return both.word;
}

static UInt *origin_bucket(OriginKey key)
{
    return bucket_in(&origin_buckets, word_of(key));
}

OUT_OF_LINE static void reindex(void)
{
    VECTOR_REACH(&origins, Origin, 0);
    reset_buckets(&origin_buckets, origins.count);
    spare_origin = 0;
    for (UInt id = 1; id < origins.count; id++) {
        Origin *const origin = origin_numbered(id);
        UInt *const list = origin->key.node ? origin_bucket(origin->key) : &spare_origin;
        origin->next = *list;
        *list = id;
    }
}

OUT_OF_LINE static UInt add_origin(OriginKey key, Bool is_counted)
{
    if (origins.count >= origin_buckets.count)
        reindex();
    UInt id = spare_origin;
    if (id)
        spare_origin = origin_numbered(id)->next;
    else if ((id = origins.count) == limit_lowered(1U << BLOCK_ORIGIN_BITS))
        limit_reached("stacks with live blocks", id);
    UInt *const bucket = origin_bucket(key);
    *VECTOR_REACH(&origins, Origin, id) = (Origin){key, *bucket, 0, is_counted, 1};
    *bucket = id;
    return id;
}

UInt origin_hold(OriginKey key, Bool is_counted)
{
    for (UInt id = *origin_bucket(key); id; id = origin_numbered(id)->next) {
        Origin *const origin = origin_numbered(id);
        if (LIKELY(word_of(origin->key) == word_of(key) && origin->is_counted == is_counted)) {
            origin->holders++;
            return id;
        }
    }
    return add_origin(key, is_counted);
}

void origin_hold_again(UInt id)
{
    origin_numbered(id)->holders++;
}

ULong origin_count_holds(void)
{
    ULong count = 0;
    for (UInt id = 1; id < origins.count; id++)
        count += origin_numbered(id)->holders;
    return count;
}

void origin_release(UInt id, ULong holds)
{
    origin_numbered(id)->holders -= holds;
}

OriginKey origin_key(UInt id)
{
    return origin_numbered(id)->key;
}

Bool origin_is_counted(UInt id)
{
    return origin_numbered(id)->is_counted;
}

/* ---- Tallies ---- */

static UInt *tally_bucket(UInt origin, NodeRef freeing_node, UInt type_name, UInt size_class)
{
    return bucket_in(&tally_buckets, (ULong)origin * 0x9E3779B1 + (ULong)freeing_node * 0x85EBCA6B +
                                         (type_name << 6 | size_class));
}

static void link_tally(UInt id)
{
    Tally *const tally = tally_numbered(id);
    UInt *const bucket = tally_bucket(tally->record.origin, tally->record.freeing_node,
                                      tally->record.type_name, tally->size_class);
    tally->next = *bucket;
    *bucket = id;
}

static Bool is_tally_for(const Tally *tally, NodeRef freeing_node, UInt type_name, UInt size_class)
{
    return tally->record.freeing_node == freeing_node && tally->record.type_name == type_name &&
           tally->size_class == size_class;
}

OUT_OF_LINE static UInt find_tally(UInt origin, NodeRef freeing_node, UInt type_name,
                                   UInt size_class)
{
    if (tallies.count >= tally_buckets.count) {
        VECTOR_REACH(&tallies, Tally, 0);
        reset_buckets(&tally_buckets, tallies.count);
        for (UInt id = 1; id < tallies.count; id++)
            link_tally(id);
    }
    for (UInt id = *tally_bucket(origin, freeing_node, type_name, size_class); id;
         id = tally_numbered(id)->next)
        if (tally_numbered(id)->record.origin == origin &&
            is_tally_for(tally_numbered(id), freeing_node, type_name, size_class))
            return id;
    const UInt id = tallies.count;
    segment_charge(sizeof(Tally));
    *VECTOR_REACH(&tallies, Tally, id) =
        (Tally){.record = {.origin = origin, .freeing_node = freeing_node, .type_name = type_name},
                .size_class = size_class};
    link_tally(id);
    return id;
}

RecordTally *origin_tally(UInt id, const Node *freeing_node, UInt type_name, SizeT size)
{
    const UInt size_class = origin_size_class(size);
    const NodeRef freeing = node_ref(freeing_node);
    Origin *const origin = origin_numbered(id);
    if (!origin->last_tally ||
        !is_tally_for(tally_numbered(origin->last_tally), freeing, type_name, size_class))
        origin->last_tally = find_tally(id, freeing, type_name, size_class);
    return &tally_numbered(origin->last_tally)->record;
}

UInt origin_last_tally(UInt id)
{
    return origin_numbered(id)->last_tally;
}

/* ---- Segments ---- */

static void record_all(void)
{
    for (UInt id = 1; id < origins.count; id++) {
        const OriginKey key = origin_key(id);
        const RecordOrigin record = {id, tree_number(node_at(key.node)), key.type_name, key.heap,
                                     key.is_resize};
        if (origin_numbered(id)->last_tally)
            recorder_add_item(RECORD_ORIGINS, &record, sizeof record);
    }
    for (UInt id = 1; id < tallies.count; id++) {
        RecordTally record = tally_numbered(id)->record;
        record.freeing_node = tree_number(node_at(record.freeing_node));
        recorder_add_item(RECORD_TALLIES, &record, sizeof record);
    }
}

/* Drops all tallies, and the origins that nothing holds. */
static void drop_finished(void)
{
    tallies.count = tally_buckets.count = 0;
    for (UInt id = 1; id < origins.count; id++) {
        Origin *const origin = origin_numbered(id);
        origin->last_tally = 0;
        if (!origin->holders)
            origin->key.node = 0;
    }
}

static void visit_nodes(NodeVisitor *visit)
{
    for (UInt id = 1; id < origins.count; id++)
        visit(&origin_numbered(id)->key.node);
}

void origin_init(void)
{
    reindex();
    segment_add_user(&(NodeUser){NULL, record_all, drop_finished, visit_nodes, reindex});
}
