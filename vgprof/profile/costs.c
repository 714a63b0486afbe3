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

/* Walks the tree depth first, counting how often each function is on the stack. */
static bool *find_outermost(const Profile *profile, bool with_inlined)
{
    const ProfileContext *contexts = profile->contexts.at;
    const uint32_t count = profile->contexts.count;
    g_autofree uint32_t *first_child = g_new0(uint32_t, count);
    g_autofree uint32_t *next_sibling = g_new0(uint32_t, count);
    for (uint32_t id = count - 1; id > 0; id--) {
        next_sibling[id] = first_child[contexts[id].parent];
        first_child[contexts[id].parent] = id;
    }

    bool *outermost = g_new0(bool, count);
    g_autofree bool *on_stack = g_new0(bool, profile->functions.count);
    for (uint32_t id = first_child[0]; id;) {
        const ProfileContext *context = &contexts[id];
        if (!on_stack[context->function] && (with_inlined || context->kind != PROFILE_INLINED))
            outermost[id] = on_stack[context->function] = true;
        uint32_t next = first_child[id];
        for (; id && !next; id = contexts[id].parent) {
            if (outermost[id])
                on_stack[contexts[id].function] = false;
            next = next_sibling[id];
        }
        id = next;
    }
    return outermost;
}

bool *profile_find_outermost(const Profile *profile)
{
    return find_outermost(profile, true);
}

bool *profile_find_outermost_calls(const Profile *profile)
{
    return find_outermost(profile, false);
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
