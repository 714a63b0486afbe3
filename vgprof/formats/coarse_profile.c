#include "config.h"

#include "formats/coarse_profile.h"

#include "formats/flame_graph.h"

static bool *find_large_contexts(const Profile *profile, double share)
{
    const ProfileCosts totals = profile_sum_costs(profile);
    bool *is_large = g_new0(bool, profile->contexts.count);
    for (uint32_t event = 0; event < profile->event_count; event++) {
        if (!totals.of[event])
            continue;
        const uint64_t threshold = profile_find_share(totals.of[event], share);
        g_autofree uint64_t *costs = profile_context_costs(profile, event, true);
        for (uint32_t id = 1; id < profile->contexts.count; id++)
            is_large[id] |= costs[id] >= threshold;
    }
    return is_large;
}

Profile *coarse_profile_new(const Profile *profile, double share)
{
    Profile *coarse = profile_new_like(profile);
    const uint32_t rest =
        profile_intern_function(coarse, &(ProfileFunction){.name = STACK_PRUNED_NAME});
    g_autofree bool *is_kept = find_large_contexts(profile, share);
    g_autofree uint32_t *became = g_new0(uint32_t, profile->contexts.count);

    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        ProfileContext context = profile->contexts.at[id];
        const uint32_t parent = became[context.parent];
        is_kept[id] |= context.kind == PROFILE_ROOT;
        if (is_kept[id]) {
            context.parent = parent;
            became[id] = table_append(&coarse->contexts.any, &context);
        } else if (is_kept[context.parent]) {
            const ProfileContext sum = {.parent = parent, .function = rest, .kind = PROFILE_CALL};
            became[id] = table_intern(&coarse->contexts.any, &sum);
        } else {
            became[id] = parent;
        }
        columns_add_row(&coarse->context_costs, became[id], &profile->context_costs, id);
    }

    for (uint32_t id = 1; id < profile->lines.count; id++) {
        ProfileLine line = profile->lines.at[id];
        if (!is_kept[line.context])
            continue;
        line.context = became[line.context];
        columns_add_row(&coarse->line_costs, table_append(&coarse->lines.any, &line),
                        &profile->line_costs, id);
    }

    for (uint32_t id = 1; id < profile->heap.count; id++) {
        ProfileHeapRow row = profile->heap.at[id];
        row.location = is_kept[row.context] ? row.location : 0;
        row.context = became[row.context];
        columns_add_row(&coarse->heap_costs, profile_add_heap_row(coarse, &row),
                        &profile->heap_costs, id);
    }
    return coarse;
}
