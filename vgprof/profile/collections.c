#include "config.h"

#include "profile/collections.h"

static bool collects(const Profile *profile, uint32_t function)
{
    return profile->functions.at[function].flags & PROFILE_FUNCTION_COLLECTS;
}

static bool has_collector(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (collects(profile, id))
            return true;
    return false;
}

static int compare_costliest_first(const void *left, const void *right)
{
    const Collections *first = left;
    const Collections *second = right;
    return (first->instructions < second->instructions) -
           (first->instructions > second->instructions);
}

/* The call that led into the collector, which names the site if no code of the user's does. */
static const ProfileContext *find_entry(const Profile *profile, uint32_t context)
{
    const ProfileContext *entry = &profile->contexts.at[context];
    for (; context; context = profile->contexts.at[context].parent) {
        const ProfileContext *frame = &profile->contexts.at[context];
        if (profile->functions.at[frame->function].flags & PROFILE_FUNCTION_ALLOCATOR)
            entry = frame;
    }
    return entry;
}

GArray *collections_list(const Profile *profile, Collections *total)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Collections));
    *total = (Collections){0};
    if (!has_collector(profile))
        return list;

    g_autofree uint64_t *instructions = profile_context_costs(profile, PROFILE_IR, true);
    g_autofree uint32_t *user_calls = stacks_find_user_calls(profile);
    g_autofree bool *is_collecting = g_new0(bool, profile->contexts.count);
    TABLE(Collections) sites;
    TABLE_INIT(sites, sizeof(StackPlace));
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        is_collecting[id] = is_collecting[context->parent] || collects(profile, context->function);
        if (!is_collecting[id] || is_collecting[context->parent])
            continue;
        const ProfileContext *entry = find_entry(profile, id);
        const Collections key = {
            .site = stacks_find_site(profile, user_calls, entry->parent, entry->location)};
        const uint32_t site = table_intern(&sites.any, &key);
        sites.at[site].count += context->calls;
        sites.at[site].instructions += instructions[id];
        total->count += context->calls;
        total->instructions += instructions[id];
    }
    g_array_append_vals(list, sites.at + 1, sites.count - 1);
    table_clear(&sites.any);
    g_array_sort(list, compare_costliest_first);
    return list;
}
