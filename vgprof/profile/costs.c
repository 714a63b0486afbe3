/* What follows from a profile's tree: sums, and facts about each context. */
#include "profile/profile.h"

bool profile_add_costs(const Profile *profile, uint64_t *sum, const uint64_t *costs)
{
    bool fits = true;
    for (uint32_t event = 0; event < profile->event_count; event++)
        fits &= g_uint64_checked_add(&sum[event], sum[event], costs[event]);
    return fits;
}

ProfileCosts profile_sum_costs(const Profile *profile)
{
    ProfileCosts sum = {0};
    columns_sum_all(&profile->context_costs, sum.of);
    columns_sum_all(&profile->heap_costs, sum.of);
    for (uint32_t id = 1; profile->flat && id < profile->flat->lines.count; id++)
        profile_add_costs(profile, sum.of, profile_flat_line(profile->flat, id)->costs);
    return sum;
}

uint64_t profile_find_share(uint64_t total, double share)
{
    const long double exact = (long double)total * share;
    const uint64_t whole = (uint64_t)exact;
    /* The slack keeps 10% of 1000 from becoming 101, as 0.1 is stored a little too high. */
    return exact - whole > exact * 1e-12 ? whole + 1 : whole;
}

uint64_t *profile_context_costs(const Profile *profile, uint32_t event, bool inclusive)
{
    const ProfileContext *contexts = profile->contexts.at;
    uint64_t *costs = g_new0(uint64_t, profile->contexts.count);
    if (profile_is_code_event(profile, event))
        for (uint32_t id = 1; id < profile->contexts.count; id++)
            costs[id] = columns_get(&profile->context_costs, event, id);
    else
        for (uint32_t id = 1; id < profile->heap.count; id++)
            costs[profile->heap.at[id].context] += columns_get(&profile->heap_costs, event, id);

    if (inclusive)
        for (uint32_t id = profile->contexts.count - 1; id > 0; id--)
            if (costs[id] && contexts[id].parent)
                costs[contexts[id].parent] += costs[id];
    return costs;
}

uint32_t *profile_context_threads(const Profile *profile)
{
    uint32_t *threads = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        threads[id] = context->kind == PROFILE_ROOT ? context->thread : threads[context->parent];
    }
    return threads;
}

uint32_t profile_context_host(const Profile *profile, uint32_t context)
{
    while (profile->contexts.at[context].kind == PROFILE_INLINED)
        context = profile->contexts.at[context].parent;
    return context;
}

uint32_t *profile_context_hosts(const Profile *profile)
{
    uint32_t *hosts = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        hosts[id] = context->kind == PROFILE_INLINED ? hosts[context->parent] : id;
    }
    return hosts;
}

uint32_t *profile_scope_hosts(const Profile *profile)
{
    uint32_t *hosts = g_new0(uint32_t, profile->scopes.count);
    for (uint32_t id = 1; id < profile->scopes.count; id++) {
        const ProfileScope *scope = &profile->scopes.at[id];
        hosts[id] = scope->parent ? hosts[scope->parent] : scope->function;
    }
    return hosts;
}
