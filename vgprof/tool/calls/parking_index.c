#include "tool/calls/parking_index.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_oset.h>

#include "tool/base/inlining.h"
#include "tool/base/vector.h"

enum {
    RANGE_BITS = 9,
    NEAR_RANGES = 4,
    NEIGHBOUR_BITS = 7,
    SHALLOW = (NEAR_RANGES - 1) << RANGE_BITS,
    LEAST_BUCKETS = 64,
    BUCKETS_PER_ENTRY = 8,
    ENTRIES_PER_POOL = 256
};

typedef struct Entry {
    Parking parking;
    struct Entry *next; /* in its bucket, or among the spare ones */
    UInt waiting;       /* its place, from 1, among those that the ordered set lacks; else 0 */
    Bool is_deep;       /* its frames reach further up than SHALLOW */
} Entry;

typedef struct {
    UWord key; /* the stack pointer, inverted, since the set is only walked forwards */
    const Entry *entry;
} OrderedEntry;

static Vector buckets; /* Entry * */
static UInt entry_count;
static Entry *spare_entries;
static OSet *ordered;
static Vector waiting[2]; /* Entry *, by `is_deep` */

/* ---- The hash table ---- */

/* Neighbouring ranges have neighbouring buckets, which spares the processor's cache, and stacks
 * that are packed side by side never share one. */
static Entry **bucket_for(UWord range)
{
    const UWord index = range + ((range >> NEIGHBOUR_BITS) * 0x9E3779B97F4A7C15 >> 32);
    return VECTOR_AT(&buckets, Entry *, index & (buckets.count - 1));
}

static void link_into_bucket(Entry *entry)
{
    Entry **const bucket = bucket_for(entry->parking.sp >> RANGE_BITS);
    entry->next = *bucket;
    *bucket = entry;
}

OUT_OF_LINE static void grow_buckets(void)
{
    const Vector old = buckets;
    buckets = (Vector){0};
    VECTOR_REACH(&buckets, Entry *, VG_MAX(4 * old.count, LEAST_BUCKETS) - 1);
    for (UInt i = 0; i < old.count; i++)
        for (Entry *entry = *VECTOR_AT(&old, Entry *, i), *next = NULL; entry; entry = next) {
            next = entry->next;
            link_into_bucket(entry);
        }
    VG_(free)(old.items);
}

void parking_index_add(Parking parking)
{
    if (UNLIKELY(BUCKETS_PER_ENTRY * entry_count++ >= buckets.count))
        grow_buckets();
    Entry *entry = spare_entries;
    if (entry)
        spare_entries = entry->next;
    else
        entry = VG_(perm_malloc)(sizeof *entry, _Alignof(Entry));
    const Bool is_deep = stack_base(parking.stack) - parking.sp > SHALLOW;
    Vector *const list = &waiting[is_deep];
    *VECTOR_REACH(list, Entry *, list->count) = entry;
    *entry = (Entry){parking, NULL, list->count, is_deep};
    link_into_bucket(entry);
}

void parking_index_remove(const Parking *parking)
{
    Entry **link = bucket_for(parking->sp >> RANGE_BITS);
    while (&(*link)->parking != parking)
        link = &(*link)->next;
    Entry *const entry = *link;
    *link = entry->next;
    if (entry->waiting) {
        Vector *const list = &waiting[entry->is_deep];
        Entry *const last = *VECTOR_AT(list, Entry *, --list->count);
        *VECTOR_AT(list, Entry *, entry->waiting - 1) = last;
        last->waiting = entry->waiting;
    } else {
        VG_(OSetGen_FreeNode)(ordered, VG_(OSetGen_Remove)(ordered, &(UWord){~parking->sp}));
    }
    entry->next = spare_entries;
    spare_entries = entry;
    entry_count--;
}

/* ---- Searching ---- */

static const Parking *highest_in_range(UWord range, Addr low, Addr high)
{
    const Parking *best = NULL;
    for (const Entry *entry = *bucket_for(range); entry; entry = entry->next) {
        const Addr sp = entry->parking.sp;
        if (sp >> RANGE_BITS == range && sp >= low && sp <= high && (!best || sp > best->sp))
            best = &entry->parking;
    }
    return best;
}

OUT_OF_LINE static void order(Vector *list)
{
    if (!ordered)
        ordered = VG_(OSetGen_Create_With_Pool)(offsetof(OrderedEntry, key), NULL, VG_(malloc),
                                                "vgprof.parked", VG_(free), ENTRIES_PER_POOL,
                                                sizeof(OrderedEntry));
    while (list->count) {
        Entry *const entry = *VECTOR_AT(list, Entry *, --list->count);
        OrderedEntry *const node = VG_(OSetGen_AllocNode)(ordered, sizeof *node);
        *node = (OrderedEntry){~entry->parking.sp, entry};
        VG_(OSetGen_Insert)(ordered, node);
        entry->waiting = 0;
    }
}

static const Parking *highest_in_order(Addr low, Addr high)
{
    VG_(OSetGen_ResetIterAt)(ordered, &(UWord){~high});
    const OrderedEntry *const found = VG_(OSetGen_Next)(ordered);
    return found && ~found->key >= low ? &found->entry->parking : NULL;
}

static const Parking *find(Addr low, Addr high, Bool wants_far_shallow_ones)
{
    if (!entry_count)
        return NULL;
    UWord range = high >> RANGE_BITS;
    for (UInt i = 0; i < NEAR_RANGES; i++, range--) {
        const Parking *const found = highest_in_range(range, low, high);
        if (found || range == low >> RANGE_BITS)
            return found;
    }
    order(&waiting[True]);
    if (wants_far_shallow_ones)
        order(&waiting[False]);
    return highest_in_order(low, high);
}

const Parking *parking_index_highest(Addr low, Addr high)
{
    return find(low, high, True);
}

const Parking *parking_index_reaching(Addr sp, const Parking *previous)
{
    if (!previous)
        return find(0, sp, False);
    if (!previous->sp)
        return NULL;
    if (sp - previous->sp < SHALLOW)
        return find(0, previous->sp - 1, False);
    order(&waiting[True]);
    return highest_in_order(0, previous->sp - 1);
}
