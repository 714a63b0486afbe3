/* Where a filter chooses data, the code's reads, writes and misses become those of that data. */
#include "config.h"

#include "profile/data_use.h"
#include "profile/rewrite.h"

static bool chooses_data(const Rewrite *rewrite)
{
    for (uint32_t type = 0; type < rewrite->old->types.count; type++)
        if (!filter_admits(rewrite->filter, PATTERN_TYPE, type))
            return true;
    return rewrite->filter->dropped_heaps || rewrite->filter->has_sizes;
}

static void clear_events(Columns *columns, EventSet events)
{
    EVENT_FOR_EACH (event, events)
        for (uint32_t row = 0; row < columns->of[event].length; row++)
            columns->of[event].costs[row] = 0;
}

/* `scopes` remembers the answers, by context. */
static uint32_t find_scope(Profile *profile, uint32_t *scopes, uint32_t id)
{
    const ProfileContext *const contexts = profile->contexts.at;
    while (!scopes[id]) {
        uint32_t outer = id;
        while (contexts[outer].kind == PROFILE_INLINED && !scopes[contexts[outer].parent])
            outer = contexts[outer].parent;
        const ProfileContext frame = contexts[outer];
        const ProfileScope scope =
            frame.kind == PROFILE_INLINED
                ? (ProfileScope){scopes[frame.parent], frame.function, frame.location}
                : (ProfileScope){.function = frame.function};
        scopes[outer] = table_intern(&profile->scopes.any, &scope);
    }
    return scopes[id];
}

void rewrite_costs_of_data(Rewrite *rewrite)
{
    Profile *const new = rewrite->new;
    const EventSet events = data_use_events(rewrite->old);
    if (!events || data_use_unknown_events(rewrite->old) || !chooses_data(rewrite))
        return;
    clear_events(&new->context_costs, events);
    clear_events(&new->line_costs, events);
    g_autofree uint32_t *threads = profile_context_threads(new);
    g_autofree uint32_t *scopes = g_new0(uint32_t, new->contexts.count);
    for (uint32_t id = 1; id < new->accesses.count; id++) {
        const ProfileAccess *const access = &new->accesses.at[id];
        const ProfileLine line = {find_scope(new, scopes, access->context), access->location,
                                  new->threads.at[threads[access->context]].process,
                                  access->context};
        columns_add_row(&new->context_costs, access->context, &new->access_costs, id);
        columns_add_row(&new->line_costs, table_append(&new->lines.any, &line), &new->access_costs,
                        id);
    }
}
