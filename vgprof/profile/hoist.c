#include "config.h"

#include "profile/hoist.h"

#include "profile/stacks.h"

static void move_cost(Columns *from, uint32_t from_row, Columns *to, uint32_t to_row,
                      uint32_t event, uint64_t limit)
{
    const uint64_t moved = MIN(columns_get(from, event, from_row), limit);
    columns_add(from, event, from_row, -moved);
    columns_add(to, event, to_row, moved);
}

void hoist_hosts(Profile *profile, const uint32_t *roots)
{
    Columns *costs = &profile->context_costs;
    g_auto(Columns) unsplit = stacks_count_unsplit(profile);
    g_auto(Columns) taken = {0}; /* by function */
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (context->kind == PROFILE_CALL && roots[context->function])
            EVENT_FOR_EACH (event, costs->events)
                move_cost(costs, id, &taken, context->function, event, UINT64_MAX);
    }

    g_autofree uint32_t *frames = g_new0(uint32_t, profile->scopes.count);
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        const ProfileContext frame = {
            .parent = scope->parent ? frames[scope->parent] : roots[scope->function],
            .function = scope->function,
            .location = scope->location,
            .kind = scope->parent ? PROFILE_INLINED : PROFILE_CALL,
        };
        if (!frame.parent)
            continue;
        frames[id] = table_append(&profile->contexts.any, &frame);
        EVENT_FOR_EACH (event, costs->events) {
            if (scope->parent)
                move_cost(costs, frame.parent, costs, frames[id], event,
                          columns_get(&unsplit, event, id));
            else
                move_cost(&taken, scope->function, costs, frames[id], event, UINT64_MAX);
        }
    }
}
