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

/* Lines that were counted for several stacks together stay with the plain function. */
static void add_lines(Profile *split, const Profile *profile, const uint32_t *hosts)
{
    copy_rows(&split->lines.any, &split->line_costs, &profile->lines.any, &profile->line_costs);
    for (uint32_t id = 1; id < split->lines.count; id++) {
        ProfileLine *line = &split->lines.at[id];
        const ProfileScope host = {.function = split->contexts.at[hosts[line->context]].function};
        if (line->context)
            line->scope = table_intern(&split->scopes.any, &host);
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
    add_lines(split, profile, hosts);
    return split;
}
