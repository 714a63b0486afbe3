#include "config.h"

#include "profile/neighbours.h"

#include <stdlib.h>

#include "profile/stacks.h"

typedef struct {
    const Profile *profile;
    const bool *chosen;
    bool by_line;
    Neighbours found;
    const uint64_t *inclusive; /* by context */
    uint32_t *open_callee;     /* by function: the neighbour below its innermost frame, or 0 */
    uint32_t *outer_callee;    /* by context: what `open_callee` of its parent was before it */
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
static uint32_t add_neighbour(Search *search, const Edge *edge, NeighbourRole role, uint64_t cost)
{
    const Neighbour key = {
        .of = role == NEIGHBOUR_CALLER ? edge->callee : edge->caller,
        .role = role,
        .function = role == NEIGHBOUR_CALLER ? edge->caller : edge->callee,
        .location = search->by_line ? edge->location : 0,
    };
    if (!search->chosen[key.of] || !edge->callee)
        return 0;
    const uint32_t id = table_intern(&search->found.any, &key);
    Neighbour *neighbour = &search->found.at[id];
    neighbour->calls += edge->calls;
    neighbour->cost += cost;
    neighbour->is_called |= edge->is_called;
    neighbour->is_inlined |= edge->is_inlined;
    return id;
}

static void add_edge(Search *search, const Edge *edge, uint64_t cost)
{
    add_neighbour(search, edge, NEIGHBOUR_CALLER, cost);
    add_neighbour(search, edge, NEIGHBOUR_CALLEE, cost);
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
    const uint64_t cost = search->inclusive[id];
    search->outer_callee[id] = search->open_callee[edge.caller];
    search->open_callee[edge.caller] = add_neighbour(search, &edge, NEIGHBOUR_CALLEE, cost);

    const uint32_t leading_here = search->open_callee[edge.callee];
    add_neighbour(search, &edge, NEIGHBOUR_CALLER, leading_here ? 0 : cost);
    if (leading_here)
        search->found.at[leading_here].cost -= cost;
}

static void leave_context(void *data, uint32_t id)
{
    Search *search = data;
    const ProfileContext *contexts = search->profile->contexts.at;
    search->open_callee[contexts[contexts[id].parent].function] = search->outer_callee[id];
}

/* Costs that the contexts left with a host, and that its lines show to be an inlined body's.
 */
static void add_unsplit(Search *search, uint32_t event)
{
    const ProfileScope *scopes = search->profile->scopes.at;
    g_auto(Columns) unsplit = stacks_count_unsplit(search->profile);
    for (uint32_t id = 1; id < search->profile->scopes.count; id++) {
        const Edge edge = {scopes[scopes[id].parent].function, scopes[id].function,
                           scopes[id].location, .is_inlined = true};
        const uint64_t cost = columns_get(&unsplit, event, id);
        if (scopes[id].parent && cost)
            add_edge(search, &edge, edge.caller == edge.callee ? 0 : cost);
    }
}

static void search_stacks(Search *search, uint32_t event)
{
    const Profile *profile = search->profile;
    g_autofree uint64_t *inclusive = profile_context_costs(profile, event, true);
    g_autofree uint32_t *open_callee = g_new0(uint32_t, profile->functions.count);
    g_autofree uint32_t *outer_callee = g_new0(uint32_t, profile->contexts.count);
    search->inclusive = inclusive;
    search->open_callee = open_callee;
    search->outer_callee = outer_callee;
    stacks_walk(profile, enter_context, leave_context, search);

    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *recursion = &profile->recursions.at[id];
        const Edge edge = {profile->contexts.at[recursion->caller].function,
                           profile->contexts.at[recursion->callee].function, recursion->location,
                           recursion->calls, .is_called = true};
        add_edge(search, &edge, 0);
    }
    if (profile_is_code_event(profile, event))
        add_unsplit(search, event);
}

static void search_arcs(Search *search, uint32_t event)
{
    const ProfileFlat *flat = search->profile->flat;
    for (uint32_t id = 1; id < flat->arcs.count; id++) {
        const ProfileFlatArc *arc = profile_flat_arc(flat, id);
        const Edge edge = {arc->caller, arc->callee, arc->location, arc->calls,
                           .is_called = !flat->calls_unknown};
        add_edge(search, &edge, arc->costs[event]);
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

Neighbours neighbours_find(const Profile *profile, const bool *chosen, uint32_t event, bool by_line)
{
    Search search = {.profile = profile, .chosen = chosen, .by_line = by_line};
    TABLE_INIT(search.found, offsetof(Neighbour, calls));
    if (profile->flat)
        search_arcs(&search, event);
    else
        search_stacks(&search, event);
    table_drop_index(&search.found.any);
    qsort(search.found.at + 1, search.found.count - 1, sizeof(Neighbour), compare_neighbours);
    return search.found;
}
