#include "config.h"

#include "profile/pattern.h"

#include <string.h>

#include "profile/group.h"
#include "profile/short_name.h"
#include "record/function_pattern.h"

const char *const pattern_subject_names[PATTERN_SUBJECTS] = {
    [PATTERN_FUNCTION] = "function", [PATTERN_OBJECT] = "object",   [PATTERN_TYPE] = "type",
    [PATTERN_THREAD] = "thread",     [PATTERN_PROCESS] = "process", [PATTERN_FILE] = "source file",
};

static void add_spelling(GPtrArray *spellings, SpellingKind kind, const char *text)
{
    g_ptr_array_add(spellings, g_strconcat((char[]){(char)kind, '\0'}, text, NULL));
}

/* The forms that reports show take long to make, so they are optional. */
static char **spell(const char *name, bool has_shown_forms)
{
    GPtrArray *spellings = g_ptr_array_new_null_terminated(3, NULL, TRUE);
    add_spelling(spellings, SPELLING_WHOLE, name);
    if (strpbrk(name, "<!")) {
        g_autofree char *with_arguments = short_name_drop_parameters(name);
        add_spelling(spellings, SPELLING_WHOLE, with_arguments);
    }
    g_autofree char *bare = short_name_strip(name);
    add_spelling(spellings, SPELLING_BARE, bare);
    if (has_shown_forms) {
        g_autoptr(GPtrArray) forms = g_ptr_array_new_with_free_func(g_free);
        short_name_add_forms(forms, name);
        for (guint index = 0; index < forms->len; index++)
            add_spelling(spellings, SPELLING_EXACT, forms->pdata[index]);
    }
    return (char **)g_ptr_array_free(spellings, FALSE);
}

char **pattern_spell_function(const char *name)
{
    return spell(name, true);
}

bool pattern_matches_function(const char *pattern, const char *name)
{
    /* A shown form without brackets is the bare name. */
    g_auto(GStrv) spellings = spell(name, strpbrk(pattern, "<("));
    for (char **spelling = spellings; *spelling; spelling++)
        if (function_pattern_matches(pattern, **spelling, *spelling + 1))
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

/* Whether the name is free text, in which brackets and scopes mean nothing. */
static bool is_label(const ProfileFunction *function)
{
    return function->flags & (PROFILE_FUNCTION_UNNAMED | PROFILE_FUNCTION_REGION);
}

static void add_function_names(GPtrArray *names, const ProfileFunction *function)
{
    g_ptr_array_add(names, g_strdup(function->name));
    g_autofree char *bare = short_name_strip(function->name);
    if (!is_label(function))
        add_endings(names, bare, ":.");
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

/* Marks the function that reports tell from its namesakes as `name`, with a place or a number. */
static bool select_as_shown(const Profile *profile, const char *name, bool *selected)
{
    if (!strstr(name, " [") && !strstr(name, " #"))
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

static bool *select_functions(const Profile *profile, const char *pattern)
{
    g_autofree bool *selected = g_new0(bool, profile->functions.count);
    bool found = select_as_shown(profile, pattern, selected);
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        const ProfileFunction *function = &profile->functions.at[id];
        selected[id] |= is_label(function)
                            ? function_pattern_matches(pattern, SPELLING_WHOLE, function->name)
                            : pattern_matches_function(pattern, function->name);
        found |= selected[id];
    }
    return found ? g_steal_pointer(&selected) : NULL;
}

bool *pattern_select(const Profile *profile, PatternSubject subject, const char *pattern)
{
    if (subject == PATTERN_FUNCTION)
        return select_functions(profile, pattern);
    const uint32_t count = pattern_count_ids(profile, subject);
    g_autofree bool *equal = g_new0(bool, count);
    g_autofree bool *matching = g_new0(bool, count);
    bool any_equal = false;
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
