#include "config.h"

#include "profile/rewrite.h"

#include "profile/addresses.h"

static bool is_root(const Profile *profile, uint32_t context)
{
    return profile->contexts.at[context].kind == PROFILE_ROOT;
}

RewriteTarget rewrite_find_bearer(Rewrite *rewrite, uint32_t old_context)
{
    Profile *new = rewrite->new;
    const RewriteTarget target = rewrite->targets[old_context];
    if (!is_root(new, target.id))
        return target;
    if (!rewrite->stand_in) {
        rewrite->stand_in = profile_intern_function(new, &(ProfileFunction){.name = "[hidden]"});
        profile_add_note(new, "[hidden] has the costs of hidden functions with no caller left, "
                              "such as start-up code.");
    }
    const ProfileContext stand_in = {
        .parent = target.id,
        .function = rewrite->stand_in,
        .kind = PROFILE_CALL,
    };
    return (RewriteTarget){table_intern(&new->contexts.any, &stand_in), 0, true};
}

uint32_t rewrite_move_to_target(const Rewrite *rewrite, RewriteTarget target, uint32_t location)
{
    const uint64_t address = rewrite->old->locations.at[location].address;
    return address && !target.is_in_other_host
               ? addresses_locate(rewrite->new, target.location, address)
               : target.location;
}

uint32_t rewrite_move_location(const Rewrite *rewrite, uint32_t old_context, uint32_t location)
{
    const bool is_hidden = rewrite->fates[old_context] & FATE_HIDDEN;
    return is_hidden ? rewrite_move_to_target(rewrite, rewrite->targets[old_context], location)
                     : location;
}

static void copy_contexts(Rewrite *rewrite)
{
    const Filter *filter = rewrite->filter;
    Profile *new = rewrite->new;
    const Columns *costs = &rewrite->old->context_costs;
    const bool can_join = filter->hides_inlined || filter_names_any_function(filter, FILTER_HIDE) ||
                          filter->marks[PATTERN_OBJECT][FILTER_HIDE];
    for (uint32_t id = 1; id < rewrite->old->contexts.count; id++) {
        const ProfileContext *context = &rewrite->old->contexts.at[id];
        const uint8_t fate = rewrite->fates[id];
        if (!(fate & FATE_NEEDED))
            continue;
        ProfileContext copy = {
            .parent = rewrite->targets[context->parent].id,
            .function = context->function,
            .location = rewrite_move_location(rewrite, context->parent, context->location),
            .kind = context->kind,
        };
        if (copy.kind == PROFILE_INLINED && is_root(new, copy.parent))
            copy.kind = PROFILE_CALL;
        if (fate & FATE_HIDDEN) {
            rewrite->targets[id] =
                (RewriteTarget){copy.parent, copy.location,
                                context->kind == PROFILE_CALL ||
                                    rewrite->targets[context->parent].is_in_other_host};
        } else {
            const uint32_t made =
                (can_join ? table_intern : table_append)(&new->contexts.any, &copy);
            rewrite->targets[id].id = made;
            new->contexts.at[made].calls += context->calls;
        }
        if (fate & FATE_KEPT && columns_has_costs(costs, id))
            columns_add_row(&new->context_costs, rewrite_find_bearer(rewrite, id).id, costs, id);
    }
}

static void copy_recursions(Rewrite *rewrite)
{
    for (uint32_t id = 1; id < rewrite->old->recursions.count; id++) {
        const ProfileRecursion *recursion = &rewrite->old->recursions.at[id];
        if (!(rewrite->fates[recursion->caller] & FATE_KEPT) ||
            (rewrite->fates[recursion->callee] & (FATE_NEEDED | FATE_HIDDEN)) != FATE_NEEDED)
            continue;
        const ProfileRecursion copy = {
            .caller = rewrite_find_bearer(rewrite, recursion->caller).id,
            .callee = rewrite->targets[recursion->callee].id,
            .location = rewrite_move_location(rewrite, recursion->caller, recursion->location),
        };
        const uint32_t made = table_intern(&rewrite->new->recursions.any, &copy);
        rewrite->new->recursions.at[made].calls += recursion->calls;
    }
}

Profile *filter_apply(const Profile *profile, const Filter *filter, ProfileCosts *doubts)
{
    g_autofree uint8_t *fates = filter_judge_contexts(profile, filter);
    g_autofree RewriteTarget *targets = g_new0(RewriteTarget, profile->contexts.count);
    Rewrite rewrite = {profile, filter, profile_new_like(profile), fates, .targets = targets};
    copy_contexts(&rewrite);
    copy_recursions(&rewrite);
    rewrite_blocks(&rewrite);
    rewrite_lines(&rewrite);
    rewrite_costs_of_data(&rewrite);
    profile_drop_indexes(rewrite.new);
    if (doubts)
        *doubts = rewrite.doubts;
    return rewrite.new;
}
