/* The contexts of both sides, and their typed heap rows, are the *items* of one forest. A row
 * stands for a set of items, its members. The rows below it come from taking one step from each
 * member, and sorting the items reached by their frames. */
#include "config.h"

#include "profile/merged_tree.h"

#include <stdlib.h>

#include "profile/stacks.h"

typedef struct {
    const Profile *profile;
    uint32_t contexts;  /* the item of context 0 */
    uint32_t heap_rows; /* the item of heap row 0; or 0 if heap rows are no items */
} Side;

/* Item 0 is the whole, and takes the place of the profiles' roots. A parent is before its children.
 */
struct MergedTree {
    Side sides[MERGED_SIDES];
    MergedDirection direction;
    uint32_t frame_count;
    uint32_t item_count;
    uint32_t second_side; /* its first item */
    uint32_t *parents;
    uint32_t *frames; /* 0 for what is no frame: a root, or an untyped heap row */
    StackLinks *links;
};

/* ---- The forest ---- */

static uint32_t find_frame(const MergedSide *source, uint32_t context)
{
    if (source->context_frames)
        return source->context_frames[context];
    const uint32_t function = source->profile->contexts.at[context].function;
    return source->function_frames ? source->function_frames[function] : function;
}

static void add_items(MergedTree *tree, const Side *side, const MergedSide *source)
{
    const Profile *profile = side->profile;
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        const uint32_t parent = side->contexts + context->parent;
        tree->parents[side->contexts + id] = tree->frames[parent] ? parent : 0;
        tree->frames[side->contexts + id] = find_frame(source, id);
    }
    for (uint32_t id = 1; side->heap_rows && id < profile->heap.count; id++) {
        const uint32_t parent = side->contexts + profile->heap.at[id].context;
        tree->parents[side->heap_rows + id] = tree->frames[parent] ? parent : 0;
        tree->frames[side->heap_rows + id] = source->heap_frames[id];
    }
}

static void link_items(MergedTree *tree)
{
    tree->links = g_new0(StackLinks, tree->item_count);
    for (uint32_t item = tree->item_count - 1; item > 0; item--) {
        StackLinks *parent = &tree->links[tree->parents[item]];
        if (tree->frames[item]) {
            tree->links[item].next_sibling = parent->first_child;
            parent->first_child = item;
        }
    }
}

MergedTree *merged_tree_new(const MergedSide sides[MERGED_SIDES], uint32_t frame_count,
                            MergedDirection direction)
{
    MergedTree *tree = g_new(MergedTree, 1);
    *tree = (MergedTree){.direction = direction, .frame_count = frame_count};
    for (int index = 0; index < MERGED_SIDES; index++) {
        const Profile *profile = sides[index].profile;
        tree->second_side = tree->item_count;
        if (!profile)
            break;
        tree->sides[index] = (Side){profile, tree->item_count, 0};
        tree->item_count += profile->contexts.count;
        if (sides[index].heap_frames) {
            tree->sides[index].heap_rows = tree->item_count;
            tree->item_count += profile->heap.count;
        }
    }
    tree->parents = g_new0(uint32_t, tree->item_count);
    tree->frames = g_new0(uint32_t, tree->item_count);
    for (int index = 0; index < MERGED_SIDES && sides[index].profile; index++)
        add_items(tree, &tree->sides[index], &sides[index]);
    if (direction == MERGED_TOP_DOWN)
        link_items(tree);
    return tree;
}

void merged_tree_free(MergedTree *tree)
{
    g_free(tree->parents);
    g_free(tree->frames);
    g_free(tree->links);
    g_free(tree);
}

/* Sets the own cost of each item of one side, and returns their sum. */
static uint64_t place_costs(const MergedTree *tree, const Side *side, const char *name,
                            uint64_t *costs)
{
    const Profile *profile = side->profile;
    const uint32_t event = profile_find_event(profile, name);
    uint64_t total = 0;
    if (profile_is_code_event(profile, event)) {
        for (uint32_t id = 1; id < profile->contexts.count; id++)
            total += costs[side->contexts + id] = columns_get(&profile->context_costs, event, id);
        return total;
    }
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const uint64_t cost = columns_get(&profile->heap_costs, event, id);
        const bool has_frame = side->heap_rows && tree->frames[side->heap_rows + id];
        if (cost)
            costs[has_frame ? side->heap_rows + id
                            : side->contexts + profile->heap.at[id].context] += cost;
        total += cost;
    }
    return total;
}

/* ---- Merging ---- */

typedef struct {
    MergedRow row;
    uint32_t first_member;
} Node;

typedef TABLE(Node) Nodes;

typedef struct {
    const MergedTree *tree;
    MergedQuery query;
    uint64_t threshold;
    /* By item. An item is a member of one pending row at a time. */
    uint64_t *costs; /* what it brings to that row: top-down its subtree's, bottom-up its own */
    uint32_t *next_member;
    uint32_t *places;          /* bottom-up: the caller that it has climbed to */
    uint64_t *recursive_calls; /* by context of the first side */
    uint32_t *slots;           /* by frame, within add_children: its node, or 0 */
} Walk;

static uint64_t weigh(const MergedRow *row)
{
    return row->inclusive[0] + row->inclusive[1];
}

/* Makes `member`, which has reached the item `place`, a member of the node of that item's frame. */
static void gather(const Walk *walk, Nodes *nodes, uint32_t depth, uint32_t member, uint32_t place)
{
    const MergedTree *tree = walk->tree;
    uint32_t *slot = &walk->slots[tree->frames[place]];
    if (!*slot)
        *slot = table_append(&nodes->any, &(Node){.row = {depth, .frame = tree->frames[place]}});
    Node *node = &nodes->at[*slot];
    node->row.inclusive[member >= tree->second_side] += walk->costs[member];
    walk->next_member[member] = node->first_member;
    node->first_member = member;
    if (walk->places)
        walk->places[member] = place;

    const Profile *first = tree->sides[0].profile;
    if (walk->query.counts_calls && place < first->contexts.count) {
        node->row.calls += first->contexts.at[place].calls + walk->recursive_calls[place];
        node->row.is_called |= first->contexts.at[place].kind == PROFILE_CALL;
    }
}

static void step_down(const Walk *walk, Nodes *nodes, uint32_t depth, uint32_t member)
{
    const StackLinks *links = walk->tree->links;
    for (uint32_t item = links[member].first_child; item; item = links[item].next_sibling)
        if (walk->costs[item])
            gather(walk, nodes, depth, item, item);
}

/* Appends the nodes below `parent`, and works out its own costs. */
static void add_children(const Walk *walk, Node *parent, Nodes *nodes)
{
    const MergedTree *tree = walk->tree;
    const uint32_t first = nodes->count;
    const uint32_t depth = parent->row.depth + 1;
    if (depth == 1 && tree->direction == MERGED_TOP_DOWN)
        step_down(walk, nodes, depth, 0);
    else if (depth == 1)
        for (uint32_t item = 1; item < tree->item_count; item++)
            if (walk->costs[item])
                gather(walk, nodes, depth, item, item);
    for (uint32_t member = parent->first_member, next; member; member = next) {
        next = walk->next_member[member];
        if (tree->direction == MERGED_TOP_DOWN)
            step_down(walk, nodes, depth, member);
        else if (tree->parents[walk->places[member]])
            gather(walk, nodes, depth, member, tree->parents[walk->places[member]]);
    }

    for (uint32_t id = first; id < nodes->count; id++) {
        MergedRow *child = &nodes->at[id].row;
        walk->slots[child->frame] = 0;
        for (int side = 0; side < MERGED_SIDES; side++)
            parent->row.own[side] -= child->own[side] = child->inclusive[side];
    }
}

/* The least power of two that no more than `row_limit` rows reach. Rows are opened in the order of
 * the bit length of their weight, which is never more than their parent's. */
static uint64_t find_weight_to_fit(const Walk *walk, Node whole)
{
    enum { LONGEST = 64 };
    Nodes by_length[LONGEST + 1];
    for (int length = 0; length <= LONGEST; length++)
        TABLE_INIT(by_length[length], 0);
    Nodes *children = &by_length[0];
    table_append(&by_length[LONGEST].any, &whole);

    int length = LONGEST;
    for (uint32_t opened = 0; length > 0;) {
        if (by_length[length].count == 1) {
            length--;
            continue;
        }
        if (opened++ > walk->query.row_limit)
            break;
        Node node = by_length[length].at[--by_length[length].count];
        add_children(walk, &node, children);
        for (; children->count > 1; children->count--) {
            const Node *child = &children->at[children->count - 1];
            table_append(&by_length[g_bit_storage(weigh(&child->row))].any, child);
        }
    }
    for (int index = 0; index <= LONGEST; index++)
        table_clear(&by_length[index].any);
    return length == LONGEST ? UINT64_MAX : UINT64_C(1) << length;
}

static int compare_lightest_first(const void *left, const void *right)
{
    const MergedRow *one = &((const Node *)left)->row;
    const MergedRow *other = &((const Node *)right)->row;
    if (!one->pruned != !other->pruned)
        return one->pruned ? -1 : 1;
    if (weigh(one) != weigh(other))
        return weigh(one) < weigh(other) ? -1 : 1;
    return one->frame > other->frame ? -1 : 1;
}

/* Sums up the pruned ones among the nodes from `first` on, and orders all to be taken from the end.
 */
static void prune_and_sort(const Walk *walk, Nodes *pending, uint32_t first)
{
    Node rest = {0};
    uint32_t count = first;
    for (uint32_t id = first; id < pending->count; id++) {
        const MergedRow *row = &pending->at[id].row;
        if (weigh(row) >= walk->threshold &&
            (!walk->query.depth_limit || row->depth <= walk->query.depth_limit)) {
            pending->at[count++] = pending->at[id];
            continue;
        }
        rest.row.depth = row->depth;
        rest.row.pruned++;
        for (int side = 0; side < MERGED_SIDES; side++)
            rest.row.own[side] = rest.row.inclusive[side] += row->inclusive[side];
    }
    if (rest.row.pruned)
        pending->at[count++] = rest;
    pending->count = count;
    if (count - first > 1)
        qsort(pending->at + first, count - first, sizeof(Node), compare_lightest_first);
}

static uint64_t *count_recursive_calls(const Profile *profile)
{
    uint64_t *calls = g_new0(uint64_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->recursions.count; id++)
        calls[profile->recursions.at[id].callee] += profile->recursions.at[id].calls;
    return calls;
}

uint64_t merged_tree_walk(const MergedTree *tree, MergedQuery query, MergedVisit *visit, void *data)
{
    const bool is_top_down = tree->direction == MERGED_TOP_DOWN;
    g_autofree uint64_t *costs = g_new0(uint64_t, tree->item_count);
    g_autofree uint32_t *next_member = g_new(uint32_t, tree->item_count);
    g_autofree uint32_t *places = is_top_down ? NULL : g_new(uint32_t, tree->item_count);
    g_autofree uint64_t *recursive_calls =
        query.counts_calls ? count_recursive_calls(tree->sides[0].profile) : NULL;
    g_autofree uint32_t *slots = g_new0(uint32_t, tree->frame_count);

    Node whole = {0};
    for (int side = 0; side < MERGED_SIDES && tree->sides[side].profile; side++)
        whole.row.own[side] = whole.row.inclusive[side] =
            place_costs(tree, &tree->sides[side], query.event, costs);
    for (uint32_t item = tree->item_count - 1; is_top_down && item > 0; item--)
        if (costs[item])
            costs[tree->parents[item]] += costs[item];

    Walk walk = {tree, query, 0, costs, next_member, places, recursive_calls, slots};
    const uint64_t to_fit = query.row_limit ? find_weight_to_fit(&walk, whole) : 0;
    walk.threshold = MAX(profile_find_share(weigh(&whole.row), query.share), to_fit);

    Nodes pending;
    TABLE_INIT(pending, 0);
    table_append(&pending.any, &whole);
    while (pending.count > 1) {
        Node node = pending.at[--pending.count];
        const uint32_t first = pending.count;
        add_children(&walk, &node, &pending);
        prune_and_sort(&walk, &pending, first);
        visit(data, &node.row);
    }
    table_clear(&pending.any);
    return walk.threshold;
}

static void append_row(void *rows, const MergedRow *row)
{
    g_array_append_vals(rows, row, 1);
}

GArray *merged_tree_list(const MergedTree *tree, MergedQuery query, uint64_t *threshold)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(MergedRow));
    const uint64_t least = merged_tree_walk(tree, query, append_row, rows);
    if (threshold)
        *threshold = least;
    return rows;
}
