#include "profile/check.h"

#include "profile/caches.h"
#include "profile/holders.h"

static bool is_frame(const Profile *profile, uint32_t context)
{
    return context && profile->contexts.at[context].kind != PROFILE_ROOT;
}

static bool is_sound_context(const Profile *profile, uint32_t id)
{
    const ProfileContext *context = &profile->contexts.at[id];
    if (context->kind == PROFILE_ROOT)
        return !context->parent && !context->function &&
               !columns_has_costs(&profile->context_costs, id) && context->thread &&
               context->thread < profile->threads.count;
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

/* For each function, the costs of its real frames and of the frames inlined into them, which is
 * what its lines add up to. */
static Columns sum_by_host(const Profile *profile)
{
    const ProfileContext *contexts = profile->contexts.at;
    g_autofree uint32_t *hosts = g_new0(uint32_t, profile->contexts.count);
    Columns sums = {0};
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &contexts[id];
        hosts[id] = context->kind == PROFILE_INLINED ? hosts[context->parent] : context->function;
        columns_add_row(&sums, hosts[id], &profile->context_costs, id);
    }
    return sums;
}

static bool has_sound_lines(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->scopes.count; id++)
        if (profile->scopes.at[id].parent >= id)
            return false;
    g_autofree uint32_t *hosts = profile_scope_hosts(profile);
    g_auto(Columns) unplaced = sum_by_host(profile);
    EVENT_FOR_EACH (event, profile->line_costs.events) {
        for (uint32_t id = 1; id < profile->lines.count; id++) {
            const uint32_t host = hosts[profile->lines.at[id].scope];
            const uint64_t cost = columns_get(&profile->line_costs, event, id);
            if (cost > columns_get(&unplaced, event, host))
                return false;
            columns_add(&unplaced, event, host, -cost);
        }
    }
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (columns_has_costs(&unplaced, id))
            return false;
    return true;
}

/* Whether no frame has less than its own lines do, or lines of another function. */
static bool has_sound_frame_lines(const Profile *profile)
{
    g_auto(Columns) placed = {0};
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const ProfileLine *line = &profile->lines.at[id];
        if (!line->context)
            continue;
        if (profile->contexts.at[line->context].function !=
            profile->scopes.at[line->scope].function)
            return false;
        columns_add_row(&placed, line->context, &profile->line_costs, id);
    }
    EVENT_FOR_EACH (event, placed.events)
        for (uint32_t id = 1; id < placed.of[event].length; id++)
            if (columns_get(&placed, event, id) > columns_get(&profile->context_costs, event, id))
                return false;
    return true;
}

static bool has_sound_heap(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->heap.count; id++) {
        const ProfileHeapRow *row = &profile->heap.at[id];
        if (!is_frame(profile, row->context) || row->heap >= PROFILE_HEAP_COUNT ||
            (row->size_class >= PROFILE_SIZE_CLASSES && row->size_class != PROFILE_NO_SIZE))
            return false;
    }
    for (uint32_t id = 1; id < profile->slices.count; id++) {
        const ProfileSlice *slice = &profile->slices.at[id];
        const bool is_of_site =
            slice->kind == PROFILE_SLICE_SITE || slice->kind == PROFILE_SLICE_DUMPED_SITE;
        if (slice->process < slice[-1].process || (is_of_site && !slice->function))
            return false;
    }
    return true;
}

static bool has_sound_accesses(const Profile *profile)
{
    for (uint32_t id = 1; id < profile->fields.count; id++)
        if (profile->fields.at[id].kind >= PROFILE_FIELD_KINDS)
            return false;
    for (uint32_t id = 1; id < profile->accesses.count; id++) {
        const ProfileAccess *access = &profile->accesses.at[id];
        if (!is_frame(profile, access->context) ||
            (access->origin_context && !is_frame(profile, access->origin_context)) ||
            access->heap >= PROFILE_HEAP_COUNT || access->size_class >= PROFILE_SIZE_CLASSES)
            return false;
    }
    return true;
}

static bool sums_fit(const Profile *profile)
{
    ProfileCosts sums = {0};
    bool fits = columns_sum_all(&profile->context_costs, sums.of) &&
                columns_sum_all(&profile->heap_costs, sums.of);
    for (uint32_t id = 1; profile->flat && id < profile->flat->lines.count; id++)
        fits &= profile_add_costs(profile, sums.of, profile_flat_line(profile->flat, id)->costs);
    return fits;
}

static bool has_sound_events(const Profile *profile)
{
    const EventSet of_code = profile_code_events(profile);
    const EventSet of_heap = profile_heap_events(profile);
    EVENT_FOR_EACH (event, of_code)
        if (profile->events[event].merge != PROFILE_ADD)
            return false;
    const ProfileCosts totals = profile->flat ? profile_sum_costs(profile) : (ProfileCosts){0};
    EVENT_FOR_EACH (event, ~(of_code | of_heap))
        if (totals.of[event])
            return false;
    return (of_code || of_heap) &&
           !((profile->context_costs.events | profile->line_costs.events) & ~of_code) &&
           !(profile->heap_costs.events & ~of_heap);
}

const char *profile_find_fault(const Profile *profile)
{
    if (!has_sound_events(profile))
        return "its list of events makes no sense";
    if (profile->caches.count != 1 && profile->caches.count != 1 + CACHES_LEVELS)
        return "its list of caches makes no sense";
    if (profile->flat && (profile->contexts.count > 1 || profile->heap.count > 1))
        return "it has stacks, and says that it has none";
    if (!has_sound_tree(profile))
        return "its stacks do not form a tree";
    if (!has_sound_heap(profile))
        return "its heap blocks make no sense";
    if (!holders_are_sound(profile))
        return "its holders of blocks do not form trees";
    if (!has_sound_accesses(profile))
        return "its accesses to data make no sense";
    if (!sums_fit(profile))
        return "its costs add up to more than 64 bits hold";
    if (!has_sound_lines(profile) || !has_sound_frame_lines(profile))
        return "its source lines do not add up to its stacks";
    return NULL;
}
