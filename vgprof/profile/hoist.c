#include "config.h"

#include "profile/hoist.h"

#include "profile/stacks.h"

void hoist_hosts(Profile *profile, const uint32_t *roots)
{
    g_autofree uint64_t *unsplit = stacks_count_unsplit(profile);
    g_autofree uint64_t *taken = g_new0(uint64_t, profile->functions.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        ProfileContext *context = &profile->contexts.at[id];
        if (context->kind == PROFILE_CALL && roots[context->function]) {
            taken[context->function] += context->instructions;
            context->instructions = 0;
        }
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
        uint64_t *source = scope->parent ? &profile->contexts.at[frame.parent].instructions
                                         : &taken[scope->function];
        const uint64_t moved = scope->parent ? MIN(unsplit[id], *source) : *source;
        *source -= moved;
        profile->contexts.at[frames[id]].instructions = moved;
    }
}
