#include "config.h"

#include "profile/stacks.h"

bool stacks_require(const Profile *profile, const char *need, GError **error)
{
    if (profile->flat)
        g_set_error(error, PROFILE_ERROR, PROFILE_ERROR_MISMATCH,
                    "it has no stacks, only pairs of caller and callee, and %s needs them", need);
    return !profile->flat;
}

StackLinks *stacks_link_children(const Profile *profile)
{
    StackLinks *links = g_new0(StackLinks, profile->contexts.count);
    for (uint32_t id = profile->contexts.count - 1; id > 0; id--) {
        StackLinks *parent = &links[profile->contexts.at[id].parent];
        links[id].next_sibling = parent->first_child;
        parent->first_child = id;
    }
    return links;
}

void stacks_walk(const Profile *profile, StackVisit *enter, StackVisit *leave, void *data)
{
    g_autofree StackLinks *links = stacks_link_children(profile);
    for (uint32_t id = links[0].first_child; id;) {
        enter(data, id);
        uint32_t next = links[id].first_child;
        for (; !next && id; id = profile->contexts.at[id].parent) {
            leave(data, id);
            next = links[id].next_sibling;
        }
        id = next;
    }
}

bool *stacks_find_allocating(const Profile *profile)
{
    bool *allocates = g_new0(bool, profile->contexts.count);
    for (uint32_t row = 1; row < profile->heap.count; row++)
        for (uint32_t id = profile->heap.at[row].context; id && !allocates[id];
             id = profile->contexts.at[id].parent)
            allocates[id] = true;
    return allocates;
}

static bool is_user_frame(const Profile *profile, uint32_t context)
{
    const uint32_t function = profile->contexts.at[context].function;
    const uint32_t flags = profile->functions.at[function].flags;
    return flags & PROFILE_FUNCTION_USER && !(flags & PROFILE_FUNCTION_WRAPPER);
}

uint32_t *stacks_find_user_calls(const Profile *profile)
{
    uint32_t *calls = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const uint32_t parent = profile->contexts.at[id].parent;
        calls[id] = is_user_frame(profile, parent) ? id : calls[parent];
    }
    return calls;
}

uint32_t stacks_find_site_frame(const Profile *profile, const uint32_t *user_calls,
                                uint32_t context)
{
    if (is_user_frame(profile, context) || !user_calls[context])
        return context;
    return profile->contexts.at[user_calls[context]].parent;
}

StackPlace stacks_find_site(const Profile *profile, const uint32_t *user_calls, uint32_t context,
                            uint32_t location)
{
    const ProfileContext *contexts = profile->contexts.at;
    const uint32_t frame = stacks_find_site_frame(profile, user_calls, context);
    return (StackPlace){contexts[frame].function,
                        frame == context ? location : contexts[user_calls[context]].location};
}

uint32_t *stacks_find_shared_calls(const Profile *profile)
{
    TABLE(ProfileHeapRow) untyped_calls;
    TABLE_INIT(untyped_calls, offsetof(ProfileHeapRow, type));
    g_autofree uint32_t *row_of_call = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        if (!profile->heap.at[id].type && columns_get(&profile->heap_costs, PROFILE_ALLOC_IR, id))
            row_of_call[table_intern(&untyped_calls.any, &profile->heap.at[id])] = id;
    uint32_t *shared = g_new0(uint32_t, profile->heap.count);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        if (profile->heap.at[id].type)
            shared[id] = row_of_call[table_find(&untyped_calls.any, &profile->heap.at[id])];
    table_clear(&untyped_calls.any);
    return shared;
}

bool *stacks_find_types_sharing_calls(const Profile *profile)
{
    g_autofree uint32_t *shared = stacks_find_shared_calls(profile);
    bool *shares = g_new0(bool, profile->types.count);
    for (uint32_t id = 1; id < profile->heap.count; id++)
        shares[profile->heap.at[id].type] |= shared[id] != 0;
    return shares;
}

uint64_t *stacks_count_wrapped(const Profile *profile)
{
    g_autofree uint64_t *blocks = profile_context_costs(profile, PROFILE_TOT_BK, false);
    g_autofree uint64_t *freed = profile_context_costs(profile, PROFILE_TOT_FD_BK, false);
    uint64_t *wrapped = g_new0(uint64_t, profile->functions.count);
    for (uint32_t id = profile->contexts.count - 1; id > 0; id--) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (is_user_frame(profile, id))
            continue;
        blocks[context->parent] += blocks[id] + freed[id];
        if (profile->functions.at[context->function].flags & PROFILE_FUNCTION_WRAPPER)
            wrapped[context->function] += blocks[id] + freed[id];
    }
    return wrapped;
}

void stacks_keep_wrappers(Profile *profile)
{
    for (uint32_t id = 1; id < profile->functions.count; id++)
        profile->functions.at[id].flags &= ~PROFILE_FUNCTION_WRAPPER;
}

Columns stacks_count_unsplit(const Profile *profile)
{
    Columns unsplit = {0};
    for (uint32_t id = 1; id < profile->lines.count; id++) {
        const uint32_t scope = profile->lines.at[id].scope;
        if (profile->scopes.at[scope].parent)
            columns_add_row(&unsplit, scope, &profile->line_costs, id);
    }
    if (!unsplit.events)
        return unsplit;

    Table scopes;
    table_init(&scopes, sizeof(ProfileScope), sizeof(ProfileScope));
    table_copy(&scopes, &profile->scopes.any);
    g_autofree uint32_t *scope_of = g_new0(uint32_t, profile->contexts.count);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        if (context->kind != PROFILE_INLINED)
            continue;
        const ProfileContext *parent = &profile->contexts.at[context->parent];
        const uint32_t outer = parent->kind == PROFILE_INLINED
                                   ? scope_of[context->parent]
                                   : table_find(&scopes, &(ProfileScope){0, parent->function, 0});
        if (outer)
            scope_of[id] =
                table_find(&scopes, &(ProfileScope){outer, context->function, context->location});
        EVENT_FOR_EACH (event, unsplit.events)
            columns_add(&unsplit, event, scope_of[id],
                        -MIN(columns_get(&unsplit, event, scope_of[id]),
                             columns_get(&profile->context_costs, event, id)));
    }
    table_clear(&scopes);
    for (uint32_t id = profile->scopes.count - 1; id > 0; id--)
        columns_add_row(&unsplit, profile->scopes.at[id].parent, &unsplit, id);
    return unsplit;
}

EventSet stacks_find_unknown_events(const Profile *profile, uint8_t heaps)
{
    /* A heap whose allocations were not seen could have had rows on any stack, and so could the
     * frees that were not seen. */
    heaps |= profile->events[PROFILE_TOT_B].unknown_heaps;
    EventSet unknown = 0;
    for (uint32_t event = 0; event < profile->event_count; event++) {
        const bool is_anywhere =
            profile->events[event].charge != PROFILE_TO_ALLOCATION || profile->flat;
        if (profile->events[event].unknown_heaps & (is_anywhere ? PROFILE_ALL_HEAPS : heaps))
            unknown |= EVENT_BIT(event);
    }
    return unknown;
}
