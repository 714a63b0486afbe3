#include "profile/by_callers.h"

static uint32_t intern_with_callers(Profile *split, const Profile *profile, const uint32_t *hosts,
                                    uint32_t frame, uint32_t depth)
{
    const ProfileContext *contexts = profile->contexts.at;
    ProfileFunction function = profile->functions.at[contexts[frame].function];
    g_autoptr(GString) name = g_string_new(function.name);
    for (; depth && contexts[frame = hosts[contexts[frame].parent]].kind == PROFILE_CALL; depth--)
        g_string_append_printf(name, "'%s", profile->functions.at[contexts[frame].function].name);
    function.name = name->str;
    return profile_intern_function(split, &function);
}

static void copy_rows(Table *table, Columns *costs, const Table *source, const Columns *its_costs)
{
    table_copy(table, source);
    for (uint32_t id = 1; costs && id < source->count; id++)
        columns_add_row(costs, id, its_costs, id);
}

/* Lines are counted over all of a function's callers, so the parts of a split one have none. */
static void add_lines(Profile *split, const Profile *profile, const uint32_t *hosts,
                      const uint32_t *depths)
{
    g_autofree uint32_t *scope_hosts = profile_scope_hosts(profile);
    for (uint32_t id = 1; id < profile->lines.count; id++)
        if (!depths[scope_hosts[profile->lines.at[id].scope]])
            columns_add_row(&split->line_costs,
                            table_intern(&split->lines.any, &profile->lines.at[id]),
                            &profile->line_costs, id);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        if (profile->contexts.at[id].kind == PROFILE_ROOT ||
            !depths[profile->contexts.at[hosts[id]].function])
            continue;
        const ProfileScope scope = {.function = split->contexts.at[hosts[id]].function};
        const ProfileLine line = {.scope = table_intern(&split->scopes.any, &scope), .process = 1};
        columns_add_row(&split->line_costs, table_intern(&split->lines.any, &line),
                        &profile->context_costs, id);
    }
}

Profile *profile_split_by_callers(const Profile *profile, const uint32_t *depths)
{
    Profile *split = profile_new_like(profile);
    copy_rows(&split->contexts.any, &split->context_costs, &profile->contexts.any,
              &profile->context_costs);
    copy_rows(&split->heap.any, &split->heap_costs, &profile->heap.any, &profile->heap_costs);
    copy_rows(&split->recursions.any, NULL, &profile->recursions.any, NULL);
    g_autofree uint32_t *hosts = profile_context_hosts(profile);
    for (uint32_t id = 1; id < profile->contexts.count; id++) {
        ProfileContext *context = &split->contexts.at[id];
        if (context->kind == PROFILE_CALL && depths[context->function])
            context->function =
                intern_with_callers(split, profile, hosts, id, depths[context->function]);
    }
    add_lines(split, profile, hosts, depths);
    return split;
}
