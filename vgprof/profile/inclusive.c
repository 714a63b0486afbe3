/* One walk of the tree keeps a running sum of the costs passed so far. A row's cost is the growth
 * of that sum between entering and leaving each of its outermost frames. */
#include "config.h"

#include "profile/inclusive.h"

#include <string.h>

#include "profile/stacks.h"

/* Costs of a host that are a row's, though no context shows it. */
typedef struct {
    uint32_t host;
    uint32_t row;
    uint32_t next;   /* of the same host */
    bool is_covered; /* the row is above the host on some stack, where it has these costs already */
    bool is_uncovered; /* on some stack it is not */
} Remainder;

typedef struct {
    const Profile *profile;
    const InclusiveRows *rows;
    /* A sum has a figure for each event, and then the number of heap rows of each kind. */
    uint32_t width;
    uint64_t *sums; /* by row */
    uint64_t passed[PROFILE_EVENT_LIMIT + PROFILE_HEAP_COUNT];
    uint8_t *doubts;          /* by row */
    uint32_t *depths;         /* by row: how often it is on the stack */
    const bool *allocates;    /* by context */
    uint32_t *first_heap_row; /* by context */
    uint32_t *next_heap_row;
    uint32_t *first_recursion; /* by context: those whose caller and callee part there */
    uint32_t *next_recursion;
    TABLE(Remainder) remainders;
    Columns remainder_costs;
    uint32_t *first_remainder; /* by host; those that are both covered and not are unlinked */
} Walk;

static uint64_t *get_sum(const Walk *walk, uint32_t row)
{
    return walk->sums + (size_t)row * walk->width;
}

static void add_remainder(Walk *walk, uint32_t host, uint32_t row, const Columns *costs,
                          uint32_t costs_row)
{
    if (!columns_has_costs(costs, costs_row))
        return;
    const uint32_t known = walk->remainders.count;
    const uint32_t id = table_intern(&walk->remainders.any, &(Remainder){.host = host, .row = row});
    columns_add_row(&walk->remainder_costs, id, costs, costs_row);
    if (id == known) {
        walk->remainders.at[id].next = walk->first_remainder[host];
        walk->first_remainder[host] = id;
    }
}

static bool is_within(const Walk *walk, uint32_t scope, uint32_t row)
{
    for (; scope; scope = walk->profile->scopes.at[scope].parent)
        if (walk->rows->of_scope[scope] == row)
            return true;
    return false;
}

static void find_remainders(Walk *walk)
{
    const Profile *profile = walk->profile;
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_auto(Columns) unsplit = stacks_count_unsplit(profile);
    for (uint32_t id = profile->scopes.count - 1; id > 0; id--) {
        const uint32_t parent = profile->scopes.at[id].parent;
        if (parent && !is_within(walk, parent, walk->rows->of_scope[id]))
            add_remainder(walk, hosts[id], walk->rows->of_scope[id], &unsplit, id);
    }
    for (uint32_t id = 1; walk->rows->of_line && id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        if (!is_within(walk, line->scope, walk->rows->of_line[id]))
            add_remainder(walk, hosts[line->scope], walk->rows->of_line[id], &profile->line_costs,
                          id);
    }
}

/* Adds `factor` times the running sum to the row's. What cannot grow before the row is left again,
 * as the heap's figures in most contexts, is skipped both times. */
static inline void add_passed(Walk *walk, uint32_t row, uint64_t factor, bool has_heap_rows)
{
    uint64_t *sum = get_sum(walk, row);
    if (has_heap_rows)
        for (uint32_t index = 0; index < walk->width; index++)
            sum[index] += factor * walk->passed[index];
    else
        EVENT_FOR_EACH (event, walk->profile->context_costs.events)
            sum[event] += factor * walk->passed[event];
}

static void enter_row(Walk *walk, uint32_t row, bool has_heap_rows)
{
    if (walk->depths[row]++ == 0)
        add_passed(walk, row, -1, has_heap_rows);
}

static void leave_row(Walk *walk, uint32_t row, bool has_heap_rows)
{
    if (--walk->depths[row] == 0)
        add_passed(walk, row, 1, has_heap_rows);
}

static void mark_remainders(Walk *walk, uint32_t host)
{
    for (uint32_t *link = &walk->first_remainder[host]; *link;) {
        Remainder *remainder = &walk->remainders.at[*link];
        *(walk->depths[remainder->row] ? &remainder->is_covered : &remainder->is_uncovered) = true;
        if (remainder->is_covered && remainder->is_uncovered) {
            walk->doubts[remainder->row] |= INCLUSIVE_UNSPLIT;
            *link = remainder->next;
        } else {
            link = &remainder->next;
        }
    }
}

static uint32_t find_fork(const Profile *profile, const ProfileRecursion *recursion)
{
    uint32_t one = recursion->caller;
    uint32_t other = recursion->callee;
    while (one != other) {
        uint32_t *later = one > other ? &one : &other;
        *later = profile->contexts.at[*later].parent;
    }
    return one;
}

static void doubt_row(const Walk *walk, uint32_t row)
{
    if (walk->depths[row] == 0)
        walk->doubts[row] |= INCLUSIVE_FOLDED;
}

/* The call's costs went down one side of `fork`, and were spent on the other. */
static void doubt_recursion(const Walk *walk, uint32_t id, uint32_t fork)
{
    const ProfileContext *contexts = walk->profile->contexts.at;
    const ProfileRecursion *recursion = &walk->profile->recursions.at[id];
    const uint32_t row = walk->rows->of_recursion[id];
    if (contexts[recursion->callee].parent == recursion->caller &&
        walk->rows->of_context[recursion->callee] == row)
        return;
    doubt_row(walk, row);
    const uint32_t ends[] = {recursion->caller, recursion->callee};
    for (size_t side = 0; side < G_N_ELEMENTS(ends); side++)
        for (uint32_t context = ends[side]; context != fork; context = contexts[context].parent)
            doubt_row(walk, walk->rows->of_context[context]);
}

static void enter_context(void *data, uint32_t id)
{
    Walk *walk = data;
    const ProfileContext *context = &walk->profile->contexts.at[id];
    enter_row(walk, walk->rows->of_context[id], walk->allocates[id]);
    if (context->kind == PROFILE_CALL)
        mark_remainders(walk, context->function);
    for (uint32_t next = walk->profile->recursions.count > 1 ? walk->first_recursion[id] : 0; next;
         next = walk->next_recursion[next])
        doubt_recursion(walk, next, id);
    columns_sum_row(&walk->profile->context_costs, id, walk->passed);
    if (!walk->allocates[id])
        return;
    for (uint32_t next = walk->first_heap_row[id]; next; next = walk->next_heap_row[next]) {
        const ProfileHeapRow *heap_row = &walk->profile->heap.at[next];
        const uint32_t row = walk->rows->of_heap_row ? walk->rows->of_heap_row[next] : 0;
        enter_row(walk, row, true);
        columns_sum_row(&walk->profile->heap_costs, next, walk->passed);
        walk->passed[walk->profile->event_count + heap_row->heap]++;
        leave_row(walk, row, true);
    }
}

static void leave_context(void *data, uint32_t id)
{
    Walk *walk = data;
    leave_row(walk, walk->rows->of_context[id], walk->allocates[id]);
}

/* Takes over the sums and the doubts. */
static InclusiveCosts finish(const Walk *walk)
{
    for (uint32_t id = 1; id < walk->remainders.count; id++) {
        const Remainder *remainder = &walk->remainders.at[id];
        if (!remainder->is_covered)
            columns_sum_row(&walk->remainder_costs, id, get_sum(walk, remainder->row));
    }
    const size_t events = walk->profile->event_count;
    const InclusiveCosts costs = {walk->sums, g_new0(uint8_t, walk->rows->row_count), walk->doubts};
    for (uint32_t row = 0; row < walk->rows->row_count; row++) {
        const uint64_t *sum = get_sum(walk, row);
        for (int heap = 0; heap < PROFILE_HEAP_COUNT; heap++)
            costs.heaps[row] |= (sum[events + heap] > 0) << heap;
        memmove(costs.costs + row * events, sum, events * sizeof *sum);
    }
    return costs;
}

InclusiveCosts inclusive_sum(const Profile *profile, const InclusiveRows *rows)
{
    g_autofree bool *allocates = stacks_find_allocating(profile);
    g_autofree uint32_t *depths = g_new0(uint32_t, rows->row_count);
    g_autofree uint32_t *first_heap_row = g_new0(uint32_t, profile->contexts.count);
    g_autofree uint32_t *next_heap_row = g_new0(uint32_t, profile->heap.count);
    g_autofree uint32_t *first_remainder = g_new0(uint32_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        next_heap_row[id] = first_heap_row[profile->heap.at[id].context];
        first_heap_row[profile->heap.at[id].context] = id;
    }
    g_autofree uint32_t *first_recursion = g_new0(uint32_t, profile->contexts.count);
    g_autofree uint32_t *next_recursion = g_new0(uint32_t, profile->recursions.count);
    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const uint32_t fork = find_fork(profile, &profile->recursions.at[id]);
        next_recursion[id] = first_recursion[fork];
        first_recursion[fork] = id;
    }

    const uint32_t width = profile->event_count + PROFILE_HEAP_COUNT;
    Walk walk = {
        .profile = profile,
        .rows = rows,
        .width = width,
        .sums = g_new0(uint64_t, (size_t)rows->row_count * width),
        .doubts = g_new0(uint8_t, rows->row_count),
        .depths = depths,
        .allocates = allocates,
        .first_heap_row = first_heap_row,
        .next_heap_row = next_heap_row,
        .first_recursion = first_recursion,
        .next_recursion = next_recursion,
        .first_remainder = first_remainder,
    };
    TABLE_INIT(walk.remainders, offsetof(Remainder, next));
    find_remainders(&walk);
    stacks_walk(profile, enter_context, leave_context, &walk);
    const InclusiveCosts costs = finish(&walk);
    table_clear(&walk.remainders.any);
    columns_clear(&walk.remainder_costs);
    return costs;
}

void inclusive_clear(InclusiveCosts *costs)
{
    g_free(costs->costs);
    g_free(costs->heaps);
    g_free(costs->doubts);
}

const char *inclusive_explain(uint8_t doubts)
{
#define FOLDED "in a recursion, only real functions have exact inclusive costs"
#define UNSPLIT                                                                                    \
    "some of its code also runs in a function that it calls, and that function's lines are not "   \
    "counted for each caller"
    if (doubts == INCLUSIVE_FOLDED)
        return FOLDED;
    return doubts == INCLUSIVE_UNSPLIT ? UNSPLIT : FOLDED "; or " UNSPLIT;
#undef UNSPLIT
#undef FOLDED
}
