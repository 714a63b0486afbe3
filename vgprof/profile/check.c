#include "profile/check.h"

static bool is_frame(const Profile *profile, uint32_t context)
{
    return context && profile->contexts.at[context].kind != PROFILE_ROOT;
}

static bool is_sound_context(const Profile *profile, uint32_t id)
{
    const ProfileContext *context = &profile->contexts.at[id];
    if (context->kind == PROFILE_ROOT)
        return !context->parent && !context->function && !context->instructions &&
               context->thread && context->thread < profile->threads.count;
    return context->parent && context->parent < id && context->function &&
           context->location < profile->locations.count &&
           (context->kind == PROFILE_CALL ||
            (context->kind == PROFILE_INLINED && is_frame(profile, context->parent)));
}

static bool has_sound_tree(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        if (!is_sound_context(profile, id))
            return false;
    for (uint32_t id = 1; id < profile->recursions.count; id++) {
        const ProfileRecursion *recursion = &profile->recursions.at[id];
        if (!is_frame(profile, recursion->caller) || !is_frame(profile, recursion->callee))
            return false;
    }
    return true;
}

static bool has_sound_lines(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->scopes.count; id++)
        if (profile->scopes.at[id].parent >= id)
            return false;
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_autofree uint64_t *unplaced = profile_host_instructions(profile);
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        if (line->instructions > unplaced[hosts[line->scope]])
            return false;
        unplaced[hosts[line->scope]] -= line->instructions;
    }
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (unplaced[id])
            return false;
    return true;
}

static bool has_sound_heap(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        if (!is_frame(profile, row->context) || row->heap >= PROFILE_HEAP_COUNT ||
            row->costs[PROFILE_IR] ||
            (row->size_class >= PROFILE_SIZE_CLASSES && row->size_class != PROFILE_NO_SIZE))
            return false;
    }
    return true;
}

static bool sums_fit(const Profile *profile)
{
    ProfileCosts sums = {0};
    bool fits = true;
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        fits &= g_uint64_checked_add(&sums.of[PROFILE_IR], sums.of[PROFILE_IR],
                                     profile->contexts.at[id].instructions);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        fits &= profile_add_costs(profile, sums.of, profile->heap.at[id].costs);
    for (uint32_t id = 1; profile->flat && id < profile->flat->lines.count; id++)
        fits &= profile_add_costs(profile, sums.of, profile_flat_line(profile->flat, id)->costs);
    return fits;
}

static bool has_sound_events(const Profile *profile)
{
    bool has_any = false;
    for (uint32_t id = 0; id < profile->event_count; id++) {
        has_any |= profile->events[id].is_present;
        if (id >= PROFILE_STANDARD_EVENTS && !(profile->flat && profile->events[id].is_present))
            return false;
    }
    return has_any;
}

const char *profile_find_fault(const Profile *profile)
{
    if (!has_sound_events(profile))
        return "its list of events makes no sense";
    if (profile->flat && (profile->contexts.count > 1 || profile->heap.count > 1))
        return "it has stacks, and says that it has none";
    if (!has_sound_tree(profile))
        return "its stacks do not form a tree";
    if (!has_sound_heap(profile))
        return "its heap blocks make no sense";
    if (!sums_fit(profile))
        return "its costs add up to more than 64 bits hold";
    if (!has_sound_lines(profile))
        return "its source lines do not add up to its stacks";
    return NULL;
}
