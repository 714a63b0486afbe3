/* What the rows of a grouping are called. */
#include "config.h"

#include "profile/group.h"

#include "profile/data_use.h"

const char *const group_heap_names[] = {
    [PROFILE_HEAP_C] = "C",           [PROFILE_HEAP_GC] = "GC",
    [PROFILE_HEAP_POOL] = "pool",     [PROFILE_HEAP_MAPPED] = "mapped",
    [PROFILE_HEAP_STACKS] = "stacks", [PROFILE_HEAP_COUNT] = NULL,
};

ProfileLocation group_locate_row(const Grouping *grouping, const GroupRow *row)
{
    const ProfileFunction *function = &grouping->profile->functions.at[row->function];
    if (grouping->by == GROUP_FUNCTION)
        return (ProfileLocation){function->file, function->line, 0};
    if (grouping->by == GROUP_FILE)
        return (ProfileLocation){row->id, 0, 0};
    const ProfileLocation location = grouping->profile->locations.at[row->location];
    return location.file ? location : (ProfileLocation){function->file, 0, 0};
}

char *group_name_place(const Profile *profile, const char *function_name, uint32_t location)
{
    const ProfileLocation *place = &profile->locations.at[location];
    if (!place->file || !place->line)
        return g_strdup(function_name);
    g_autofree char *file = g_path_get_basename(profile->files.at[place->file]);
    return g_strdup_printf("%s (%s:%u)", function_name, file, place->line);
}

static char *name_line(const Profile *profile, const GroupRow *row, const char *function_name)
{
    const ProfileLocation *place = &profile->locations.at[row->location];
    if (!place->line)
        return g_strconcat("(no line) ", function_name, NULL);
    return g_strdup_printf("%s:%u", place->file ? profile->files.at[place->file] : "(no file)",
                           place->line);
}

static char *name_process(const ProfileProcess *process)
{
    const char *command = process->command ? process->command : "";
    if (!process->pid)
        return g_strdup(*command ? command : "all processes");
    return g_strchomp(g_strdup_printf("process %u %s", process->pid, command));
}

static char *name_thread(const Profile *profile, const ProfileThread *thread)
{
    GString *name = g_string_new(NULL);
    const uint32_t pid = profile->processes.at[thread->process].pid;
    if (profile->processes.count > 2 && pid)
        g_string_append_printf(name, "process %u ", pid);
    g_string_append_printf(name, "thread %u", thread->number);
    if (thread->name && *thread->name)
        g_string_append_printf(name, " (%s)", thread->name);
    return g_string_free(name, FALSE);
}

char *group_name_field(const Grouping *grouping, const GroupRow *row, const char *type_name,
                       char *const *function_names)
{
    const Profile *profile = grouping->profile;
    g_autofree char *field = data_use_qualify_field(&profile->fields.at[row->id], type_name);
    if (!row->function || !function_names)
        return g_steal_pointer(&field);
    g_autofree char *site = group_name_place(profile, function_names[row->function], row->location);
    return g_strconcat(field, " in ", site, NULL);
}

char *group_name_row(const Grouping *grouping, const GroupRow *row, char *const *function_names)
{
    const Profile *profile = grouping->profile;
    switch (grouping->by) {
    case GROUP_FUNCTION:
    case GROUP_SITE:
        if (row->id)
            return g_strdup(profile->types.at[row->id]);
        return group_name_place(profile, function_names[row->function], row->location);
    case GROUP_LINE:
        return name_line(profile, row, function_names[row->function]);
    case GROUP_FILE:
        return g_strdup(row->id ? profile->files.at[row->id] : "(no file)");
    case GROUP_OBJECT:
        return g_strdup(row->id ? profile->objects.at[row->id].path : "(no object)");
    case GROUP_TYPE:
        return g_strdup(row->id ? profile->types.at[row->id] : GROUP_UNTYPED);
    case GROUP_THREAD:
        return name_thread(profile, &profile->threads.at[row->id]);
    case GROUP_PROCESS:
        return name_process(&profile->processes.at[row->id]);
    case GROUP_HEAP:
        return g_strdup(group_heap_names[row->id]);
    case GROUP_FIELD:
    case GROUP_ACCESS: {
        const uint32_t type = profile->fields.at[row->id].type;
        return group_name_field(grouping, row, type ? profile->types.at[type] : GROUP_UNTYPED,
                                function_names);
    }
    case GROUP_KINDS:
        break;
    }
    g_assert_not_reached();
}
