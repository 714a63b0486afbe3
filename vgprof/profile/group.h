/* A profile's costs as a table: one row for each function, line, site, type and so on.
 *
 * The rows' own costs add up to the totals. Own costs of code by function, line and file come from
 * the profile's lines, so inlined functions have theirs. An inclusive cost counts each stack once,
 * however often the row is on it. */
#ifndef VGPROF_PROFILE_GROUP_H
#define VGPROF_PROFILE_GROUP_H

#include "profile/inclusive.h"

typedef enum {
    GROUP_FUNCTION,
    GROUP_LINE,
    GROUP_FILE,
    GROUP_OBJECT,
    GROUP_SITE, /* the innermost frame in the user's code, or with none the allocator's caller */
    GROUP_TYPE,
    GROUP_THREAD,
    GROUP_PROCESS,
    GROUP_HEAP,
    GROUP_FIELD,
    GROUP_ACCESS, /* a site, and a field that it touched */
    GROUP_KINDS,
} GroupBy;

/* Such rows have only the events of data_use.h, and their `id` is a field. */
static inline bool group_is_of_fields(GroupBy by)
{
    return by == GROUP_FIELD || by == GROUP_ACCESS;
}

/* Such rows have the heap's events, and of the others only those of data_use.h. The data that is in
 * no block then has rows too, by site and by type alike, whose `id` is a type. */
static inline bool group_is_of_blocks(GroupBy by)
{
    return by == GROUP_SITE || by == GROUP_TYPE || by == GROUP_HEAP;
}

/* "function", "line" and so on, by GroupBy; NULL-terminated. */
extern const char *const group_by_names[];
/* "C", "GC" and so on, by ProfileHeapKind; NULL-terminated. */
extern const char *const group_heap_names[];

#define GROUP_UNTYPED "(untyped)"

typedef struct {
    uint64_t *of;     /* by event */
    EventSet unknown; /* the events whose figure is not known */
    EventSet partial; /* those whose figure is only a part of the cost */
    uint8_t doubts;   /* of an inclusive cost: InclusiveDoubt, or 0 if it is exact */
} GroupCosts;

static inline bool group_is_known(const GroupCosts *costs, uint32_t event)
{
    return !(costs->unknown >> event & 1);
}

/* The blocks of a site that have one type, or those of a type that have one evidence. */
typedef struct {
    uint32_t id;
    uint64_t blocks;
    uint64_t bytes;
} GroupShare;

/* More about the blocks of a site or type. See ProfileHeapRow. */
typedef struct {
    uint64_t lifetimes;
    uint64_t untouched_blocks;
    uint64_t untouched_bytes;
    uint64_t resized_blocks; /* those that took the place of another, as by realloc */
    uint64_t resized_bytes;
    uint64_t largest_resized;
    uint64_t smallest; /* of the blocks allocated; both are 0 if there are none */
    uint64_t largest;
    uint64_t of_size_class[PROFILE_SIZE_CLASSES];
    GArray *shares; /* GroupShare, most bytes first */
} GroupBlocks;

typedef struct {
    uint32_t id;       /* the file, object, type, thread, process, field or ProfileHeapKind */
    uint32_t function; /* by function, line or site; of a line, the first that is on it */
    uint32_t location; /* by line or site */
    GroupCosts self;
    GroupCosts inclusive; /* where the grouping has them */
    uint64_t calls;       /* by function: the real ones */
    bool is_called;       /* if not, `calls` is unknown, as for a function that is always inlined */
    bool is_inlined;      /* somewhere */
    GroupBlocks *blocks;  /* by site or type; otherwise NULL */
} GroupRow;

/* Of a site or type: how many instructions its blocks lived, on average. */
static inline bool group_knows_lifetimes(const GroupRow *row)
{
    return row->self.of[PROFILE_TOT_BK] && group_is_known(&row->self, PROFILE_CUR_B);
}

static inline uint64_t group_find_mean_lifetime(const GroupRow *row)
{
    return row->blocks->lifetimes / MAX(row->self.of[PROFILE_TOT_BK], 1);
}

/* The largest size in a size class. */
static inline uint64_t group_find_size_limit(int size_class)
{
    return size_class < 64 ? UINT64_C(1) << size_class : UINT64_MAX;
}

/* The smallest. */
static inline uint64_t group_find_size_start(int size_class)
{
    return size_class ? group_find_size_limit(size_class - 1) + 1 : 0;
}

typedef struct {
    const Profile *profile; /* must outlive the grouping */
    GroupBy by;
    GroupRow *rows;
    uint32_t count;
    GroupCosts totals;
    EventSet events; /* those that the rows have */
    bool has_inclusive;
} Grouping;

EventSet group_list_events(const Profile *profile, GroupBy by);

/* The costs of the whole profile. Free `of` with g_free. */
GroupCosts group_sum_totals(const Profile *profile);

/* Fails if the profile is flat and `by` needs stacks. */
Grouping *group_profile(const Profile *profile, GroupBy by, GError **error);
/* The sites of one kind of heap, in a profile with stacks. */
Grouping *group_sites_of_heap(const Profile *profile, ProfileHeapKind heap);
void group_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, group_free)

/* Drops the rows of a grouping by heap that have no blocks, but only mappings or stacks. */
void group_keep_block_heaps(Grouping *grouping);

/* Puts the largest own or inclusive cost first. The order of equal rows is always the same. */
void group_sort(Grouping *grouping, uint32_t event, bool inclusive);

/* What a row is called, given the functions' names from profile_unique_names or short_name_list. A
 * site is "function (file:line)". Free with g_free. */
char *group_name_row(const Grouping *grouping, const GroupRow *row, char *const *function_names);

/* The same for a field or an access, given what the type is called: "Order.price in f (a.c:3)".
 * Without `function_names` it is only the field. */
char *group_name_field(const Grouping *grouping, const GroupRow *row, const char *type_name,
                       char *const *function_names);

/* "function (file:line)", or with no line "function". Free with g_free. */
char *group_name_place(const Profile *profile, const char *function_name, uint32_t location);

/* The file and line of a function, line or site; the file of a file; otherwise zeros. */
ProfileLocation group_locate_row(const Grouping *grouping, const GroupRow *row);

#endif
