/* A row stands for a set of contexts. Its children come from taking one step from each of them, and
 * sorting the contexts reached by function. */
#include "config.h"

#include "profile/call_tree.h"

#include "profile/stacks.h"

typedef struct {
    uint32_t context;
    uint64_t cost;
} Member;

typedef struct {
    CallTreeRow row;
    GArray *members; /* Member; NULL if it is not to be expanded */
} Node;

typedef struct {
    const Profile *profile;
    CallTreeDirection direction;
    uint64_t least_cost;
    uint32_t depth_limit;
    const uint64_t *own;
    const uint64_t *inclusive;
    const uint64_t *recursive_calls; /* by context */
    const StackLinks *links;
    uint32_t *slots; /* by function, within add_children: its node's index plus one */
    GArray *pending; /* Node, the next one last */
} Lister;

static void reach(GArray *reached, uint32_t context, uint64_t cost)
{
    if (cost)
        g_array_append_vals(reached, &(Member){context, cost}, 1);
}

static void step_down(const Lister *lister, uint32_t context, GArray *reached)
{
    for (uint32_t id = lister->links[context].first_child; id; id = lister->links[id].next_sibling)
        reach(reached, id, lister->inclusive[id]);
}

static GArray *take_first_step(const Lister *lister)
{
    GArray *reached = g_array_new(FALSE, FALSE, sizeof(Member));
    for (uint32_t id = 1; id < lister->profile->contexts.count; id++) {
        if (lister->direction == CALL_TREE_BOTTOM_UP)
            reach(reached, id, lister->own[id]);
        else if (lister->profile->contexts.at[id].kind == PROFILE_ROOT)
            step_down(lister, id, reached);
    }
    return reached;
}

static GArray *take_step(const Lister *lister, const GArray *members)
{
    const ProfileContext *contexts = lister->profile->contexts.at;
    GArray *reached = g_array_new(FALSE, FALSE, sizeof(Member));
    for (guint index = 0; index < members->len; index++) {
        const Member *member = &g_array_index(members, Member, index);
        const uint32_t parent = contexts[member->context].parent;
        if (lister->direction == CALL_TREE_TOP_DOWN)
            step_down(lister, member->context, reached);
        else if (contexts[parent].kind != PROFILE_ROOT)
            reach(reached, parent, member->cost);
    }
    return reached;
}

static GArray *sum_by_function(const Lister *lister, const GArray *reached, uint32_t depth)
{
    GArray *nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    for (guint index = 0; index < reached->len; index++) {
        const Member *member = &g_array_index(reached, Member, index);
        const ProfileContext *context = &lister->profile->contexts.at[member->context];
        uint32_t *slot = &lister->slots[context->function];
        if (!*slot) {
            g_array_append_vals(nodes,
                                &(Node){.row = {.depth = depth, .function = context->function}}, 1);
            *slot = nodes->len;
        }
        CallTreeRow *row = &g_array_index(nodes, Node, *slot - 1).row;
        row->cost += member->cost;
        row->is_called |= context->kind == PROFILE_CALL;
        if (lister->direction == CALL_TREE_TOP_DOWN) {
            row->self += lister->own[member->context];
            row->calls += context->calls + lister->recursive_calls[member->context];
        }
    }
    return nodes;
}

static bool is_pruned(const Lister *lister, const CallTreeRow *row)
{
    return row->cost < lister->least_cost ||
           (lister->depth_limit && row->depth >= lister->depth_limit);
}

static int compare_cheapest_first(const void *left, const void *right)
{
    const CallTreeRow *first = &((const Node *)left)->row;
    const CallTreeRow *second = &((const Node *)right)->row;
    if (first->cost != second->cost)
        return first->cost < second->cost ? -1 : 1;
    return first->function > second->function ? -1 : 1;
}

/* Takes over `reached`. */
static void add_children(Lister *lister, GArray *reached, uint32_t depth)
{
    g_autoptr(GArray) nodes = sum_by_function(lister, reached, depth);
    for (guint index = 0; index < reached->len; index++) {
        const Member *member = &g_array_index(reached, Member, index);
        const uint32_t function = lister->profile->contexts.at[member->context].function;
        Node *node = &g_array_index(nodes, Node, lister->slots[function] - 1);
        if (is_pruned(lister, &node->row))
            continue;
        if (!node->members)
            node->members = g_array_new(FALSE, FALSE, sizeof(Member));
        g_array_append_vals(node->members, member, 1);
    }
    g_array_unref(reached);

    g_array_sort(nodes, compare_cheapest_first);
    Node rest = {.row.depth = depth};
    for (guint index = 0; index < nodes->len; index++) {
        const Node *node = &g_array_index(nodes, Node, index);
        lister->slots[node->row.function] = 0;
        if (!node->members) {
            rest.row.pruned++;
            rest.row.cost += node->row.cost;
        }
    }
    if (rest.row.pruned)
        g_array_append_val(lister->pending, rest);
    if (nodes->len)
        g_array_append_vals(lister->pending, (Node *)nodes->data + rest.row.pruned,
                            nodes->len - rest.row.pruned);
}

GArray *call_tree_list(const Profile *profile, ProfileEventId event, CallTreeDirection direction,
                       uint64_t least_cost, uint32_t depth_limit)
{
    g_autofree uint64_t *own = profile_context_costs(profile, event, false);
    g_autofree uint64_t *inclusive = profile_context_costs(profile, event, true);
    g_autofree uint64_t *recursive_calls = g_new0(uint64_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->recursions.count; id++)
        recursive_calls[profile->recursions.at[id].callee] += profile->recursions.at[id].calls;
    g_autofree StackLinks *links = stacks_link_children(profile);
    g_autofree uint32_t *slots = g_new0(uint32_t, profile->functions.count);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Node));
    Lister lister = {profile,   direction,       least_cost, depth_limit, own,
                     inclusive, recursive_calls, links,      slots,       pending};

    GArray *rows = g_array_new(FALSE, FALSE, sizeof(CallTreeRow));
    add_children(&lister, take_first_step(&lister), 0);
    while (pending->len) {
        const Node node = g_array_index(pending, Node, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(rows, node.row);
        if (node.members) {
            add_children(&lister, take_step(&lister, node.members), node.row.depth + 1);
            g_array_unref(node.members);
        }
    }
    return rows;
}
