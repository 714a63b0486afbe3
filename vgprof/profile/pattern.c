#include "config.h"

#include "profile/pattern.h"

#include <string.h>

#include "profile/group.h"
#include "profile/short_name.h"
#include "record/wildcard.h"

const char *const pattern_subject_names[PATTERN_SUBJECTS] = {
    [PATTERN_FUNCTION] = "function", [PATTERN_OBJECT] = "object",   [PATTERN_TYPE] = "type",
    [PATTERN_THREAD] = "thread",     [PATTERN_PROCESS] = "process", [PATTERN_FILE] = "source file",
};

char **pattern_spell_function(const char *name)
{
    GPtrArray *spellings = g_ptr_array_new_null_terminated(3, NULL, TRUE);
    g_ptr_array_add(spellings, g_strdup(name));
    if (strpbrk(name, "<!"))
        g_ptr_array_add(spellings, short_name_drop_parameters(name));
    g_ptr_array_add(spellings, short_name_strip(name));
    return (char **)g_ptr_array_free(spellings, FALSE);
}

bool pattern_matches_function(const char *pattern, const char *name)
{
    g_auto(GStrv) spellings = pattern_spell_function(name);
    for (char **spelling = spellings; *spelling; spelling++)
        if (wildcard_matches(pattern, *spelling))
            return true;
    return false;
}

uint32_t pattern_count_ids(const Profile *profile, PatternSubject subject)
{
    const uint32_t counts[PATTERN_SUBJECTS] = {
        [PATTERN_FUNCTION] = profile->functions.count, [PATTERN_OBJECT] = profile->objects.count,
        [PATTERN_TYPE] = profile->types.count,         [PATTERN_THREAD] = profile->threads.count,
        [PATTERN_PROCESS] = profile->processes.count,  [PATTERN_FILE] = profile->files.count,
    };
    return counts[subject];
}

/* Adds `name`, and each end of it that follows a run of `separators`. */
static void add_endings(GPtrArray *names, const char *name, const char *separators)
{
    while (*name) {
        g_ptr_array_add(names, g_strdup(name));
        name += strcspn(name, separators);
        name += strspn(name, separators);
    }
}

static void add_function_names(GPtrArray *names, const ProfileFunction *function)
{
    if (function->flags & (PROFILE_FUNCTION_UNNAMED | PROFILE_FUNCTION_REGION)) {
        g_ptr_array_add(names, g_strdup(function->name));
        return;
    }
    g_auto(GStrv) spellings = pattern_spell_function(function->name);
    char **spelling = spellings;
    for (; spelling[1]; spelling++)
        g_ptr_array_add(names, g_strdup(*spelling));
    add_endings(names, *spelling, ":.");
}

static void add_process_names(GPtrArray *names, const ProfileProcess *process)
{
    g_autofree char *program = g_strndup(process->command, strcspn(process->command, " "));
    g_ptr_array_add(names, g_strdup_printf("%u", process->pid));
    g_ptr_array_add(names, g_strdup(process->command));
    add_endings(names, program, "/");
}

static void add_names(GPtrArray *names, const Profile *profile, PatternSubject subject, uint32_t id)
{
    if (subject == PATTERN_TYPE) {
        const char *name = id ? profile->types.at[id] : GROUP_UNTYPED;
        g_ptr_array_add(names, g_strdup(name));
        g_ptr_array_add(names, short_name_of_type(name));
    } else if (!id) {
        return;
    } else if (subject == PATTERN_FUNCTION) {
        add_function_names(names, &profile->functions.at[id]);
    } else if (subject == PATTERN_THREAD) {
        g_ptr_array_add(names, g_strdup_printf("%u", profile->threads.at[id].number));
        add_endings(names, profile->threads.at[id].name, "");
    } else if (subject == PATTERN_PROCESS) {
        add_process_names(names, &profile->processes.at[id]);
    } else {
        const bool is_file = subject == PATTERN_FILE;
        add_endings(names, is_file ? profile->files.at[id] : profile->objects.at[id].path, "/");
    }
}

/* Marks the functions that reports call `name`. Those names take long to make, and differ from the
 * others only by what is in brackets or after a '#'. */
static bool select_as_shown(const Profile *profile, const char *name, bool *selected)
{
    if (!strpbrk(name, "<([#"))
        return false;
    g_auto(GStrv) short_names = short_name_list(profile);
    g_auto(GStrv) unique_names = profile_unique_names(profile);
    bool found = false;
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        selected[id] = strcmp(short_names[id], name) == 0 || strcmp(unique_names[id], name) == 0;
        found |= selected[id];
    }
    return found;
}

bool *pattern_select(const Profile *profile, PatternSubject subject, const char *pattern)
{
    const uint32_t count = pattern_count_ids(profile, subject);
    g_autofree bool *equal = g_new0(bool, count);
    g_autofree bool *matching = g_new0(bool, count);
    bool any_equal = subject == PATTERN_FUNCTION && select_as_shown(profile, pattern, equal);
    bool any_matching = false;

    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t id = 0; id < count; id++) {
        g_ptr_array_set_size(names, 0);
        add_names(names, profile, subject, id);
        for (guint index = 0; index < names->len; index++) {
            equal[id] |= strcmp(names->pdata[index], pattern) == 0;
            matching[id] |= wildcard_matches(pattern, names->pdata[index]);
        }
        any_equal |= equal[id];
        any_matching |= matching[id];
    }
    if (any_equal)
        return g_steal_pointer(&equal);
    return any_matching ? g_steal_pointer(&matching) : NULL;
}

char **pattern_list_names(const Profile *profile, PatternSubject subject)
{
    GPtrArray *names = g_ptr_array_new();
    for (uint32_t id = 0; id < pattern_count_ids(profile, subject); id++)
        add_names(names, profile, subject, id);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}
