#include "config.h"

#include "formats/stack_tree.h"

#include <stdlib.h>

#include "profile/diff.h"

/* Node 0 is the whole. A parent comes before its children. */
typedef struct {
    uint32_t parent;
    uint32_t frame;
} Node;

/* The nodes that one profile's costs go to. */
typedef struct {
    const Profile *profile;
    uint32_t *of_context;
    uint32_t *of_heap_row;
} Placement;

struct StackTree {
    TABLE(Node) nodes;
    TABLE(StackFrame) frames; /* by name */
    GStringChunk *names;
    StackSpelling *spell;
    Placement sides[STACK_SIDES];
};

/* ---- Building ---- */

static uint32_t intern_frame(StackTree *tree, StackFrame frame)
{
    g_autofree char *spelled = tree->spell(frame.name);
    frame.name = g_string_chunk_insert_const(tree->names, spelled);
    const uint32_t known = table_find(&tree->frames.any, &frame);
    return known ? known : table_append(&tree->frames.any, &frame);
}

/* The frame of each function. `became` and `frames_after` are NULL but for STACK_BEFORE. */
static uint32_t *frame_functions(StackTree *tree, const Profile *profile, const uint32_t *became,
                                 const uint32_t *frames_after)
{
    g_auto(GStrv) names = profile_unique_names(profile);
    uint32_t *frames = g_new0(uint32_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        if (became && became[id])
            frames[id] = frames_after[became[id]];
        else
            frames[id] = intern_frame(tree, (StackFrame){names[id], profile, .function = id});
    }
    return frames;
}

static uint32_t intern_node(StackTree *tree, uint32_t parent, uint32_t frame)
{
    return table_intern(&tree->nodes.any, &(Node){parent, frame});
}

static uint32_t *place_contexts(StackTree *tree, const Profile *profile, const uint32_t *frames)
{
    uint32_t *nodes = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (context->kind != PROFILE_ROOT)
            nodes[id] = intern_node(tree, nodes[context->parent], frames[context->function]);
    }
    return nodes;
}

static uint32_t *place_heap_rows(StackTree *tree, const Placement *side, bool type_frames)
{
    const Profile *profile = side->profile;
    g_autofree uint32_t *frames = g_new0(uint32_t, profile->types.count);
    for (uint32_t id = 1; type_frames && id < profile->types.count; id++) {
        g_autofree char *name = g_strconcat("[type] ", profile->types.at[id], NULL);
        frames[id] = intern_frame(tree, (StackFrame){name, profile, .type = id});
    }

    uint32_t *nodes = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        uint32_t node = side->of_context[row->context];
        if (node == 0)
            node = intern_node(tree, 0, intern_frame(tree, (StackFrame){.name = STACK_NONE_NAME}));
        nodes[id] = frames[row->type] ? intern_node(tree, node, frames[row->type]) : node;
    }
    return nodes;
}

static void place_profile(StackTree *tree, StackSide side, const Profile *profile,
                          const uint32_t *frames, bool type_frames)
{
    Placement *placement = &tree->sides[side];
    placement->profile = profile;
    placement->of_context = place_contexts(tree, profile, frames);
    placement->of_heap_row = place_heap_rows(tree, placement, type_frames);
}

StackTree *stack_tree_new(const Profile *after, const Profile *before, StackSpelling *spell,
                          bool type_frames)
{
    StackTree *tree = g_new0(StackTree, 1);
    TABLE_INIT(tree->nodes, sizeof(Node));
    TABLE_INIT(tree->frames, sizeof(const char *));
    tree->names = g_string_chunk_new(1 << 16);
    tree->spell = spell;

    g_autofree uint32_t *frames = frame_functions(tree, after, NULL, NULL);
    place_profile(tree, STACK_AFTER, after, frames, type_frames);
    if (before) {
        g_autofree uint32_t *became = diff_match_functions(before, after);
        g_autofree uint32_t *frames_before = frame_functions(tree, before, became, frames);
        place_profile(tree, STACK_BEFORE, before, frames_before, type_frames);
    }
    table_drop_index(&tree->nodes.any);
    return tree;
}

void stack_tree_free(StackTree *tree)
{
    for (int side = 0; side < STACK_SIDES; side++) {
        g_free(tree->sides[side].of_context);
        g_free(tree->sides[side].of_heap_row);
    }
    table_clear(&tree->nodes.any);
    table_clear(&tree->frames.any);
    g_string_chunk_free(tree->names);
    g_free(tree);
}

uint32_t stack_tree_count_frames(const StackTree *tree)
{
    return tree->frames.count;
}

const StackFrame *stack_tree_frame(const StackTree *tree, uint32_t frame)
{
    return &tree->frames.at[frame];
}

/* ---- Listing ---- */

/* Adds one side's own costs to `costs`, which is by node. */
static void add_own_costs(const Placement *side, ProfileEventId event, uint64_t *costs)
{
    const Profile *profile = side->profile;
    EVENT_FOR_EACH (id, profile->context_costs.events & EVENT_BIT(event))
        for (uint32_t row = 1; row < profile->contexts.count; row++)
            costs[side->of_context[row]] += columns_get(&profile->context_costs, id, row);
    EVENT_FOR_EACH (id, profile->heap_costs.events & EVENT_BIT(event))
        for (uint32_t row = 1; row < profile->heap.count; row++)
            costs[side->of_heap_row[row]] += columns_get(&profile->heap_costs, id, row);
}

static uint64_t *sum_subtrees(const StackTree *tree, StackSide side, ProfileEventId event)
{
    uint64_t *costs = g_new0(uint64_t, tree->nodes.count);
    if (!tree->sides[side].profile)
        return costs;
    const char *name = tree->sides[STACK_AFTER].profile->events[event].name;
    add_own_costs(&tree->sides[side], profile_find_event(tree->sides[side].profile, name), costs);
    for (uint32_t id = tree->nodes.count - 1; id > 0; id--)
        if (costs[id])
            costs[tree->nodes.at[id].parent] += costs[id];
    return costs;
}

/* The nodes that have some of one event. Those with the same parent are chained. */
typedef struct {
    const StackTree *tree;
    uint64_t *inclusive[STACK_SIDES];
    uint32_t *first_child;
    uint32_t *next_sibling;
    uint64_t threshold;
} Listing;

/* The least power of two that no more than `limit` nodes reach, from a count by bit length. */
static uint64_t find_weight_to_fit(const uint32_t count_by_length[65], uint32_t limit)
{
    uint32_t kept = 0;
    for (int length = 64; length > 0; length--) {
        kept += count_by_length[length];
        if (kept > limit)
            return length == 64 ? UINT64_MAX : (uint64_t)1 << length;
    }
    return 1;
}

static uint64_t weigh_node(const Listing *listing, uint32_t node)
{
    const bool compares = listing->tree->sides[STACK_BEFORE].profile != NULL;
    return listing->inclusive[STACK_AFTER][node] +
           (compares ? listing->inclusive[STACK_BEFORE][node] : 0);
}

static void link_nodes(Listing *listing, StackPruning pruning)
{
    uint32_t count_by_length[65] = {0};
    for (uint32_t id = 1; id < listing->tree->nodes.count; id++) {
        const uint64_t weight = weigh_node(listing, id);
        if (weight == 0)
            continue;
        count_by_length[g_bit_storage(weight)]++;
        uint32_t *first = &listing->first_child[listing->tree->nodes.at[id].parent];
        listing->next_sibling[id] = *first;
        *first = id;
    }
    listing->threshold = profile_find_share(weigh_node(listing, 0), pruning.share);
    if (pruning.stack_limit) {
        const uint64_t to_fit = find_weight_to_fit(count_by_length, pruning.stack_limit);
        listing->threshold = MAX(listing->threshold, to_fit);
    }
}

/* A row that waits for its turn. A pruned one has no node. */
typedef struct {
    StackRow row;
    uint32_t node;
} Pending;

static int compare_lightest_first(const void *left, const void *right)
{
    const StackRow *a = &((const Pending *)left)->row;
    const StackRow *b = &((const Pending *)right)->row;
    const uint64_t a_weight = a->inclusive[STACK_AFTER] + a->inclusive[STACK_BEFORE];
    const uint64_t b_weight = b->inclusive[STACK_AFTER] + b->inclusive[STACK_BEFORE];
    if (a_weight != b_weight)
        return a_weight < b_weight ? -1 : 1;
    return a->frame > b->frame ? -1 : 1;
}

static Pending describe_node(const Listing *listing, uint32_t node, uint32_t depth)
{
    Pending made = {{.depth = depth, .frame = listing->tree->nodes.at[node].frame}, node};
    made.row.inclusive[STACK_AFTER] = listing->inclusive[STACK_AFTER][node];
    made.row.inclusive[STACK_BEFORE] = weigh_node(listing, node) - made.row.inclusive[STACK_AFTER];
    return made;
}

/* Pushes the rows below `parent` so that they pop in order, and takes their costs from its own. */
static void push_children(const Listing *listing, Pending *parent, GArray *pending)
{
    const uint32_t start = pending->len;
    Pending pruned = {{.depth = parent->row.depth + 1}, 0};
    for (uint32_t id = listing->first_child[parent->node]; id; id = listing->next_sibling[id]) {
        const Pending child = describe_node(listing, id, pruned.row.depth);
        const bool is_kept = weigh_node(listing, id) >= listing->threshold;
        for (int side = 0; side < STACK_SIDES; side++) {
            parent->row.own[side] -= child.row.inclusive[side];
            pruned.row.inclusive[side] += is_kept ? 0 : child.row.inclusive[side];
        }
        if (is_kept)
            g_array_append_val(pending, child);
        else
            pruned.row.pruned++;
    }
    if (pending->len - start > 1)
        qsort(&g_array_index(pending, Pending, start), pending->len - start, sizeof(Pending),
              compare_lightest_first);
    if (pruned.row.pruned)
        g_array_insert_val(pending, start, pruned);
}

GArray *stack_tree_list(const StackTree *tree, ProfileEventId event, StackPruning pruning,
                        uint64_t *threshold)
{
    g_autofree uint64_t *after = sum_subtrees(tree, STACK_AFTER, event);
    g_autofree uint64_t *before = sum_subtrees(tree, STACK_BEFORE, event);
    g_autofree uint32_t *first_child = g_new0(uint32_t, tree->nodes.count);
    g_autofree uint32_t *next_sibling = g_new(uint32_t, tree->nodes.count);
    Listing listing = {tree, {after, before}, first_child, next_sibling, 0};
    link_nodes(&listing, pruning);
    if (threshold)
        *threshold = listing.threshold;

    GArray *rows = g_array_new(false, false, sizeof(StackRow));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Pending));
    const Pending whole = describe_node(&listing, 0, 0);
    g_array_append_val(pending, whole);
    while (pending->len > 0) {
        Pending next = g_array_index(pending, Pending, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        for (int side = 0; side < STACK_SIDES; side++)
            next.row.own[side] = next.row.inclusive[side];
        if (!next.row.pruned)
            push_children(&listing, &next, pending);
        g_array_append_val(rows, next.row);
    }
    return rows;
}
