#include "config.h"

#include "profile/neighbours.h"

#include <stdlib.h>

#include "profile/stacks.h"

/* The neighbours whose cost a context's subtree changes. Each may be 0. */
typedef struct {
    uint32_t callee; /* its function, as a neighbour of its parent's */
    uint32_t caller; /* the reverse, unless its function is on the stack already */
    uint32_t detour; /* otherwise the callee by which the stack left that function: it loses them */
} Shares;

typedef struct {
    const Profile *profile;
    const bool *chosen; /* NULL for all */
    bool by_line;
    EventSet events;
    Neighbours found;
    Columns *costs;         /* by neighbour */
    Shares *shares;         /* by context */
    uint32_t *open_callee;  /* by function: the neighbour below its innermost frame, or 0 */
    uint32_t *outer_callee; /* by context: what `open_callee` of its parent was before it */
} Search;

/* A call, or an inlined body. */
typedef struct {
    uint32_t caller;
    uint32_t callee;
    uint32_t location;
    uint64_t calls;
    bool is_called;
    bool is_inlined;
} Edge;

/* Adds one end of `edge` as a neighbour of the other, and returns its id; 0 if that is not chosen.
 */
static uint32_t add_neighbour(Search *search, const Edge *edge, NeighbourRole role)
{
    const Neighbour key = {
        .of = role == NEIGHBOUR_CALLER ? edge->callee : edge->caller,
        .role = role,
        .function = role == NEIGHBOUR_CALLER ? edge->caller : edge->callee,
        .location = search->by_line ? edge->location : 0,
    };
    if ((search->chosen && !search->chosen[key.of]) || !edge->callee)
        return 0;
    const uint32_t id = table_intern(&search->found.any, &key);
    Neighbour *neighbour = &search->found.at[id];
    neighbour->calls += edge->calls;
    neighbour->is_called |= edge->is_called;
    neighbour->is_inlined |= edge->is_inlined;
    return id;
}

static void add_cost(Search *search, uint32_t neighbour, uint32_t event, uint64_t cost)
{
    if (neighbour)
        columns_add(search->costs, event, neighbour, cost);
}

/* `costs` is by event, or NULL for none. */
static void add_edge(Search *search, const Edge *edge, const uint64_t *costs)
{
    for (NeighbourRole role = NEIGHBOUR_CALLER; role <= NEIGHBOUR_CALLEE; role++) {
        const uint32_t id = add_neighbour(search, edge, role);
        EVENT_FOR_EACH (event, costs ? search->events : 0)
            add_cost(search, id, event, costs[event]);
    }
}

static void enter_context(void *data, uint32_t id)
{
    Search *search = data;
    const ProfileContext *context = &search->profile->contexts.at[id];
    const Edge edge = {
        .caller = search->profile->contexts.at[context->parent].function,
        .callee = context->function,
        .location = context->location,
        .calls = context->calls,
        .is_called = context->kind == PROFILE_CALL,
        .is_inlined = context->kind == PROFILE_INLINED,
    };
    const uint32_t callee = add_neighbour(search, &edge, NEIGHBOUR_CALLEE);
    const uint32_t caller = add_neighbour(search, &edge, NEIGHBOUR_CALLER);
    search->outer_callee[id] = search->open_callee[edge.caller];
    search->open_callee[edge.caller] = callee;
    const uint32_t detour = search->open_callee[edge.callee];
    if (callee || caller)
        search->shares[id] = (Shares){callee, detour ? 0 : caller, detour};
}

static void leave_context(void *data, uint32_t id)
{
    Search *search = data;
    const ProfileContext *contexts = search->profile->contexts.at;
    search->open_callee[contexts[contexts[id].parent].function] = search->outer_callee[id];
}

/* Costs that the contexts left with a host, and that its lines show to be an inlined body's.
 */
static void add_unsplit(Search *search)
{
    const ProfileScope *scopes = search->profile->scopes.at;
    g_auto(Columns) unsplit = stacks_count_unsplit(search->profile);
    for (uint32_t id = 1; id < search->profile->scopes.count; id++) {
        const Edge edge = {scopes[scopes[id].parent].function, scopes[id].function,
                           scopes[id].location, .is_inlined = true};
        ProfileCosts costs = {0};
        uint64_t any = 0;
        EVENT_FOR_EACH (event, search->events)
            any |= costs.of[event] = columns_get(&unsplit, event, id);
        if (scopes[id].parent && any)
            add_edge(search, &edge, edge.caller == edge.callee ? NULL : costs.of);
    }
}

static void share_out(Search *search, uint32_t event)
{
    g_autofree uint64_t *inclusive = profile_context_costs(search->profile, event, true);
    for (uint32_t id = 1; id < search->profile->contexts.count; id++) {
        if (!inclusive[id])
            continue;
        add_cost(search, search->shares[id].callee, event, inclusive[id]);
        add_cost(search, search->shares[id].caller, event, inclusive[id]);
        add_cost(search, search->shares[id].detour, event, -inclusive[id]);
    }
}

static void search_stacks(Search *search)
{
    const Profile *profile = search->profile;
    g_autofree Shares *shares = g_new0(Shares, profile->contexts.count);
    g_autofree uint32_t *open_callee = g_new0(uint32_t, profile->functions.count);
    g_autofree uint32_t *outer_callee = g_new0(uint32_t, profile->contexts.count);
    search->shares = shares;
    search->open_callee = open_callee;
    search->outer_callee = outer_callee;
    stacks_walk(profile, enter_context, leave_context, search);
    EVENT_FOR_EACH (event, search->events)
        share_out(search, event);

    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *recursion = &profile->recursions.at[id];
        const Edge edge = {profile->contexts.at[recursion->caller].function,
                           profile->contexts.at[recursion->callee].function, recursion->location,
                           recursion->calls, .is_called = true};
        add_edge(search, &edge, NULL);
    }
    if (search->events & profile_code_events(profile))
        add_unsplit(search);
}

static void search_arcs(Search *search)
{
    const ProfileFlat *flat = search->profile->flat;
    for (uint32_t id = 1; id < flat->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(flat, id);
        const Edge edge = {arc->caller, arc->callee, arc->location, arc->calls,
                           .is_called = !flat->calls_unknown};
        add_edge(search, &edge, arc->costs);
    }
}

static int compare_neighbours(const void *left, const void *right)
{
    const Neighbour *a = left;
    const Neighbour *b = right;
    const uint64_t firsts[] = {a->of, a->role, b->cost, b->calls, a->function, a->location};
    const uint64_t seconds[] = {b->of, b->role, a->cost, a->calls, b->function, b->location};
    for (size_t index = 0; index < G_N_ELEMENTS(firsts); index++)
        if (firsts[index] != seconds[index])
            return firsts[index] < seconds[index] ? -1 : 1;
    return 0;
}

static Neighbours run_search(Search search)
{
    TABLE_INIT(search.found, offsetof(Neighbour, calls));
    if (search.profile->flat)
        search_arcs(&search);
    else
        search_stacks(&search);
    table_drop_index(&search.found.any);
    return search.found;
}

Neighbours neighbours_find(const Profile *profile, const bool *chosen, uint32_t event, bool by_line)
{
    g_auto(Columns) costs = {0};
    const Neighbours found =
        run_search((Search){profile, chosen, by_line, EVENT_BIT(event), .costs = &costs});
    for (uint32_t id = 1; id < found.count; id++)
        found.at[id].cost = columns_get(&costs, event, id);
    qsort(found.at + 1, found.count - 1, sizeof(Neighbour), compare_neighbours);
    return found;
}

Neighbours neighbours_find_all(const Profile *profile, EventSet events, Columns *costs)
{
    return run_search((Search){profile, .by_line = true, .events = events, .costs = costs});
}
