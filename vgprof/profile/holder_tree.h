/* Who holds the live blocks, as a tree for people: roots, the fields that point to blocks, and
 * blocks by type and site. Processes are added up.
 *
 * Blocks that are below others of their own type, as in a list or a syntax tree, join the row of
 * the outermost. So no path repeats a type. */
#ifndef VGPROF_PROFILE_HOLDER_TREE_H
#define VGPROF_PROFILE_HOLDER_TREE_H

#include "profile/holders.h"
#include "profile/stacks.h"

typedef enum { HOLDER_ROW_ROOT, HOLDER_ROW_FIELD, HOLDER_ROW_BLOCKS } HolderRowKind;

typedef struct {
    HolderRowKind kind;
    uint32_t parent; /* the index of a row, or HOLDER_NO_PARENT */
    uint32_t depth;  /* 0 for a root */
    /* What would become unreachable without it: its own blocks and all below. In a tree of paths,
     * what is reached through it first. */
    RecordAmount held;
    RecordAmount own;
    const char *name; /* of a root's variable or of a field, owned by the profile; or "" */
    RootKind root;    /* of itself or its ancestor */
    uint32_t object;  /* of a root */
    StackPlace site;  /* that allocated most of the blocks; of a root, its function */
    bool has_other_sites;
    uint32_t type;
    ProfileHeapKind heap;
    uint32_t flags; /* HolderFlag */
} HolderRow;

#define HOLDER_NO_PARENT UINT32_MAX

static inline void holder_amount_add(RecordAmount *sum, RecordAmount amount)
{
    sum->bytes += amount.bytes;
    sum->blocks += amount.blocks;
}

typedef struct {
    bool is_near_peak; /* or else at the dump */
    HoldersTreeKind kind;
    /* Unless it is NULL, only the blocks of the sites that it accepts have bytes. */
    bool (*accepts_site)(StackPlace site, void *data);
    void *data;
} HolderQuery;

/* Whether the profile was made with --holders=yes. */
static inline bool holder_tree_exists(const Profile *profile)
{
    return profile->holder_trees.count > 1;
}

/* HolderRow, each before those below it, and of siblings the one that holds most first. Rows that
 * hold no block are left out. Free with g_array_unref. */
GArray *holder_tree_list(const Profile *profile, const HolderQuery *query);

/* The stored tree that the query shows, or NULL if it shows none, or the sum of several. */
const ProfileHolderTree *holder_tree_find_source(const Profile *profile, const HolderQuery *query);

/* "cache (global)", "Cache.entries" or "Page". `function_names` is as for group_name_row. Free with
 * g_free. */
char *holder_tree_name_row(const Profile *profile, const HolderRow *row,
                           char *const *function_names, bool has_full_names);

/* What follows a row's name, such as " [shared]"; mostly "". */
const char *holder_tree_remark_on(const HolderRow *row);

/* "near the peak" and so on. Free with g_free. */
char *holder_tree_name_moment(const Profile *profile, const HolderQuery *query);

/* The bytes in the rows of a tree that are neither lost nor garbage. */
uint64_t holder_tree_count_reachable(const GArray *rows);

/* Whether the tree near the peak says more, as when the program had let go of most by its end. */
bool holder_tree_prefers_peak(const Profile *profile, const GArray *at_dump, const GArray *at_peak);

#endif
