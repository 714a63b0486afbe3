#include "profile/flatten.h"

#include "profile/stacks.h"

static void add_lines(const Profile *profile, ProfileFlat *flat)
{
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        columns_sum_row(&profile->line_costs, id,
                        profile_flat_intern_line(flat, hosts[line->scope], line->location)->costs);
    }
}

static void add_heap_row(const Profile *profile, ProfileFlat *flat, uint32_t function,
                         uint32_t location, uint32_t id)
{
    const Columns *costs = &profile->heap_costs;
    const uint32_t type = profile->heap.at[id].type;
    if (!type) {
        columns_sum_row(costs, id, profile_flat_intern_line(flat, function, location)->costs);
        return;
    }
    const uint32_t leaf = profile->functions.count + type;
    columns_sum_row(costs, id, profile_flat_intern_line(flat, leaf, 0)->costs);
    ProfileFlatArc *arc = profile_flat_intern_arc(flat, function, leaf, location);
    columns_sum_row(costs, id, arc->costs);
    arc->calls +=
        columns_get(costs, PROFILE_TOT_BK, id) + columns_get(costs, PROFILE_TOT_FD_BK, id);
}

/* A line inside an inlined allocator would tell the user nothing, so a row goes to the line of its
 * site, if that is in the same host. */
static void add_heap(const Profile *profile, ProfileFlat *flat, const uint32_t *hosts)
{
    g_autofree uint32_t *user_calls = stacks_find_user_calls(profile);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        const uint32_t host = hosts[row->context];
        const uint32_t call = user_calls[row->context];
        uint32_t location = row->location;
        if (call != host && hosts[call] == host)
            location = stacks_find_site(profile, user_calls, row->context, location).location;
        add_heap_row(profile, flat, profile->contexts.at[host].function, location, id);
    }
}

typedef struct {
    const ProfileContext *contexts;
    bool *is_on_stack;  /* by function */
    bool *is_outermost; /* by context */
} Walk;

static void enter_frame(void *data, uint32_t id)
{
    const Walk *walk = data;
    const ProfileContext *context = &walk->contexts[id];
    if (context->kind == PROFILE_CALL && !walk->is_on_stack[context->function])
        walk->is_outermost[id] = walk->is_on_stack[context->function] = true;
}

static void leave_frame(void *data, uint32_t id)
{
    const Walk *walk = data;
    if (walk->is_outermost[id])
        walk->is_on_stack[walk->contexts[id].function] = false;
}

/* For each context, whether it is a real frame, and no real frame above it has its function. */
static bool *find_outermost_calls(const Profile *profile)
{
    g_autofree bool *is_on_stack = g_new0(bool, profile->functions.count);
    Walk walk = {profile->contexts.at, is_on_stack, g_new0(bool, profile->contexts.count)};
    stacks_walk(profile, enter_frame, leave_frame, &walk);
    return walk.is_outermost;
}

/* Adds all arcs with their calls. Returns for each context the arc that has its cost, or 0. */
static uint32_t *add_calls(const Profile *profile, ProfileFlat *flat)
{
    const ProfileContext *contexts = profile->contexts.at;
    g_autofree bool *outermost = find_outermost_calls(profile);
    g_autofree uint32_t *hosts = profile_context_hosts(profile);
    add_heap(profile, flat, hosts);
    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *edge = &profile->recursions.at[id];
        profile_flat_intern_arc(flat, contexts[hosts[edge->caller]].function,
                                contexts[edge->callee].function, edge->location)
            ->calls += edge->calls;
    }

    uint32_t *arcs = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &contexts[id];
        if (context->kind != PROFILE_CALL)
            continue;
        const ProfileFlatArc key = {contexts[hosts[context->parent]].function, context->function,
                                    context->location, 0};
        const uint32_t arc = table_intern(&flat->arcs, &key);
        ((ProfileFlatArc *)table_row(&flat->arcs, arc))->calls += context->calls;
        arcs[id] = outermost[id] ? arc : 0;
    }
    return arcs;
}

/* The contexts that have heap rows in their subtree, children first. */
static GArray *list_allocating_contexts(const Profile *profile)
{
    g_autofree bool *allocates = stacks_find_allocating(profile);
    GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t id = profile->contexts.count - 1; id > 0; id--)
        if (allocates[id])
            g_array_append_val(list, id);
    return list;
}

static void add_to_arc(ProfileFlat *flat, uint32_t arc, uint32_t event, uint64_t cost)
{
    if (arc && cost)
        ((ProfileFlatArc *)table_row(&flat->arcs, arc))->costs[event] += cost;
}

static void add_arc_costs(const Profile *profile, ProfileFlat *flat, const uint32_t *arcs)
{
    EVENT_FOR_EACH (event, profile->context_costs.events) {
        g_autofree uint64_t *costs = profile_context_costs(profile, event, true);
        for (uint32_t id = 1; id < profile->contexts.count; id++)
            add_to_arc(flat, arcs[id], event, costs[id]);
    }

    g_autofree uint64_t *costs = g_new0(uint64_t, profile->contexts.count);
    g_autoptr(GArray) allocating = list_allocating_contexts(profile);
    EVENT_FOR_EACH (event, profile->heap_costs.events) {
        for (uint32_t id = 1; id < profile->heap.count; id++)
            costs[profile->heap.at[id].context] += columns_get(&profile->heap_costs, event, id);
        for (guint index = 0; index < allocating->len; index++) {
            const uint32_t id = g_array_index(allocating, uint32_t, index);
            if (costs[id]) {
                add_to_arc(flat, arcs[id], event, costs[id]);
                costs[profile->contexts.at[id].parent] += costs[id];
                costs[id] = 0;
            }
        }
    }
}

ProfileFlat *profile_flatten(const Profile *profile)
{
    ProfileFlat *flat = profile_flat_new(profile->event_count);
    add_lines(profile, flat);
    g_autofree uint32_t *arcs = add_calls(profile, flat);
    table_drop_index(&flat->lines);
    table_drop_index(&flat->arcs);
    add_arc_costs(profile, flat, arcs);
    return flat;
}
