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
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        sum.of[PROFILE_IR] += profile->contexts.at[id].instructions;
    for (uint32_t id = 1; id < profile->heap.count; id++)
        profile_add_costs(profile, sum.of, profile->heap.at[id].costs);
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

uint64_t *profile_context_costs(const Profile *profile, ProfileEventId event, bool inclusive)
{
    const ProfileContext *contexts = profile->contexts.at;
    uint64_t *costs = g_new0(uint64_t, profile->contexts.count);
    if (event == PROFILE_IR)
        for (uint32_t id = 1; id < profile->contexts.count; id++)
            costs[id] = contexts[id].instructions;
    else
        for (uint32_t id = 1; id < profile->heap.count; id++)
            costs[profile->heap.at[id].context] += profile->heap.at[id].costs[event];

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

uint64_t *profile_host_instructions(const Profile *profile)
{
    const ProfileContext *contexts = profile->contexts.at;
    g_autofree uint32_t *hosts = profile_context_hosts(profile);
    uint64_t *sums = g_new0(uint64_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        sums[contexts[hosts[id]].function] += contexts[id].instructions;
    return sums;
}
