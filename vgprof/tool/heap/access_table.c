#include "tool/heap/access_table.h"

#include <pub_tool_libcbase.h>

#include "tool/base/divisor.h"
#include "tool/base/hash.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/segment.h"

/* Each wrong tally in a bucket costs a miss in the cache, and a branch that waits for it. */
enum { LEAST_BUCKETS = 1024, BUCKETS_PER_TALLY = 4 };

static Vector tallies; /* AccessTally, by id */
static Vector buckets; /* UInt */

void access_offsets_add(AccessOffsets *offsets, ULong offset)
{
    const ULong distance = VG_MAX(offset, offsets->lowest) - VG_MIN(offset, offsets->lowest);
    if (!distance)
        return;
    offsets->step = common_divisor_with(offsets->step, distance);
    offsets->lowest = VG_MIN(offsets->lowest, offset);
    offsets->highest = VG_MAX(offsets->highest, offset);
}

static AccessTally *tally_numbered(UInt id)
{
    return VECTOR_AT(&tallies, AccessTally, id);
}

static Bool has_key(UInt id, const AccessKey *key)
{
    const ULong *const words = tally_numbered(id)->key.words;
    return !((words[0] ^ key->words[0]) | (words[1] ^ key->words[1]) | (words[2] ^ key->words[2]) |
             (words[3] ^ key->words[3]));
}

static UInt *bucket_for(const AccessKey *key)
{
    ULong hash = 0;
    for (UInt i = 0; i < sizeof key->words / sizeof *key->words; i++) {
        hash = hash_word(hash ^ key->words[i]);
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

OUT_OF_LINE static UInt add_tally(const AccessKey *key, AccessOffsets offsets)
{
    const UInt id = tallies.count;
    segment_charge(sizeof(AccessTally));
    *VECTOR_REACH(&tallies, AccessTally, id) = (AccessTally){.key = *key, .offsets = offsets};
    if (id < buckets.count / BUCKETS_PER_TALLY)
        link_tally(id);
    else
        make_buckets(2 * buckets.count);
    return id;
}

AccessTally *access_table_find(const AccessKey *key, ULong offset, UInt *last)
{
    UInt id = *last;
    if (id >= tallies.count || !has_key(id, key)) {
        id = *bucket_for(key);
        while (id && !has_key(id, key))
            id = tally_numbered(id)->next;
        *last = id = id ? id : add_tally(key, (AccessOffsets){offset, offset, 0});
    }
    access_offsets_add(&tally_numbered(id)->offsets, offset);
    return tally_numbered(id);
}

AccessTally *access_table_find_run(AccessKey key, AccessOffsets offsets)
{
    key.size_and_flags |= ACCESS_IS_RUN;
    key.phase = offsets.lowest ^ offsets.highest << 32;
    UInt id = *bucket_for(&key);
    while (id && !(has_key(id, &key) &&
                   !VG_(memcmp)(&tally_numbered(id)->offsets, &offsets, sizeof offsets)))
        id = tally_numbered(id)->next;
    return tally_numbered(id ? id : add_tally(&key, offsets));
}

UInt access_table_count(void)
{
    return tallies.count;
}

void access_table_record(void)
{
    for (UInt id = 1; id < tallies.count; id++) {
        const AccessTally *const tally = tally_numbered(id);
        const AccessKey *const key = &tally->key;
        const Node *const context = node_at(key->context);
        if (tally->stream || context == tree_nowhere() || context->kind == RECORD_ROOT)
            continue;
        const RecordAccess record = {
            .instruction = key->source->address,
            .lowest = tally->offsets.lowest,
            .highest = tally->offsets.highest,
            .step = tally->offsets.step,
            .count = tally->costs[ACCESS_COUNT],
            .first_level_misses = tally->costs[ACCESS_FIRST_LEVEL_MISSES],
            .last_level_misses = tally->costs[ACCESS_LAST_LEVEL_MISSES],
            .object = key->source->object,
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

void access_table_clear(void)
{
    tallies.count = 0;
    VECTOR_REACH(&tallies, AccessTally, 0);
    make_buckets(LEAST_BUCKETS);
}
