#include "config.h"

#include "cli/input.h"

#include <string.h>

#include "cli/folder.h"
#include "cli/progress.h"
#include "formats/open.h"
#include "profile/addresses.h"
#include "profile/group.h"
#include "profile/stacks.h"

/* ---- Options ---- */

typedef struct {
    const char *name;
    PatternSubject subject;
    FilterAction action;
    const char *value;
    const char *help;
} PatternOption;

static const PatternOption pattern_options[] = {
    {"focus", PATTERN_FUNCTION, FILTER_FOCUS, "FUNCTION", "Keep only the stacks that have it"},
    {"ignore", PATTERN_FUNCTION, FILTER_IGNORE, "FUNCTION", "Drop the stacks that have it"},
    {"hide", PATTERN_FUNCTION, FILTER_HIDE, "FUNCTION", "Give its costs to its callers"},
    {"focus-object", PATTERN_OBJECT, FILTER_FOCUS, "OBJECT", "--focus, for all of its functions"},
    {"ignore-object", PATTERN_OBJECT, FILTER_IGNORE, "OBJECT",
     "Drop the own costs of its functions"},
    {"hide-object", PATTERN_OBJECT, FILTER_HIDE, "OBJECT", "--hide, for all of its functions"},
    {"focus-file", PATTERN_FILE, FILTER_FOCUS, "PATH", "--focus, for the functions in this source"},
    {"ignore-file", PATTERN_FILE, FILTER_IGNORE, "PATH", "--ignore, for the functions in it"},
    {"hide-file", PATTERN_FILE, FILTER_HIDE, "PATH", "--hide, for the functions in it"},
    {"thread", PATTERN_THREAD, FILTER_FOCUS, "THREAD", "Keep only this one, by number or name"},
    {"ignore-thread", PATTERN_THREAD, FILTER_IGNORE, "THREAD", "Drop this one"},
    {"process", PATTERN_PROCESS, FILTER_FOCUS, "PROCESS", "Keep only this one, by pid or command"},
    {"ignore-process", PATTERN_PROCESS, FILTER_IGNORE, "PROCESS", "Drop this one"},
    {"type", PATTERN_TYPE, FILTER_FOCUS, "TYPE", "Keep only the blocks of this type"},
    {"ignore-type", PATTERN_TYPE, FILTER_IGNORE, "TYPE", "Drop the blocks of this type"},
};
enum { PATTERN_OPTIONS = G_N_ELEMENTS(pattern_options) };

void input_clear(Input *input)
{
    for (const PatternOption *option = pattern_options; option < pattern_options + PATTERN_OPTIONS;
         option++)
        g_strfreev(input->patterns[option->subject][option->action]);
    g_free(input->heap);
    g_free(input->least_size);
    g_free(input->greatest_size);
}

/* The part of the filter that is the same for all profiles. */
static Filter parse_limits(const Input *input, GError **error)
{
    Filter filter = {
        .hides_inlined = input->hides_inlined,
        .has_sizes = input->least_size || input->greatest_size,
        .least_size =
            input->least_size ? cli_parse_amount("--min-size", input->least_size, error) : 0,
        .greatest_size = input->greatest_size
                             ? cli_parse_amount("--max-size", input->greatest_size, error)
                             : UINT64_MAX,
    };
    if (filter.least_size > filter.greatest_size)
        profile_refuse(error, "--min-size is above --max-size");
    if (input->heap)
        filter.dropped_heaps =
            PROFILE_ALL_HEAPS & ~(1 << cli_choose("heap", input->heap, group_heap_names, error));
    return filter;
}

char **input_parse_options(Input *input, const Command *command, char **arguments,
                           const GOptionEntry *options, GError **error)
{
    GOptionEntry filters[] = {
        [PATTERN_OPTIONS] = {"heap", 0, 0, G_OPTION_ARG_FILENAME, &input->heap,
                             "Keep only the blocks of this heap", "C|GC|pool"},
        {"min-size", 0, 0, G_OPTION_ARG_FILENAME, &input->least_size, "Drop smaller blocks",
         "BYTES"},
        {"max-size", 0, 0, G_OPTION_ARG_FILENAME, &input->greatest_size, "Drop larger blocks",
         "BYTES"},
        {"hide-system", 0, 0, G_OPTION_ARG_NONE, &input->hides_system,
         "Hide runtimes and installed libraries", NULL},
        {"hide-inlined", 0, 0, G_OPTION_ARG_NONE, &input->hides_inlined, "Hide inlined functions",
         NULL},
        {"keep-wrappers", 0, 0, G_OPTION_ARG_NONE, &input->keeps_wrappers,
         "Let allocation wrappers be sites", NULL},
        G_OPTION_ENTRY_NULL,
    };
    for (size_t index = 0; index < PATTERN_OPTIONS; index++) {
        const PatternOption *option = &pattern_options[index];
        filters[index] = (GOptionEntry){
            .long_name = option->name,
            .arg = G_OPTION_ARG_FILENAME_ARRAY,
            .arg_data = &input->patterns[option->subject][option->action],
            .description = option->help,
            .arg_description = option->value,
        };
    }
    char **operands = cli_parse_options(command, arguments, options, filters, error);
    parse_limits(input, error); /* a slip is better found before a long read */
    return operands;
}

static void describe_option(GString *text, const char *name, const char *value)
{
    if (value)
        g_string_append_printf(text, " --%s%s%s", name, *value ? "=" : "", value);
}

/* The filters that need stacks, each after a space. Free with g_free. */
static char *describe_filters(const Input *input)
{
    GString *text = g_string_new(NULL);
    for (size_t index = 0; index < PATTERN_OPTIONS; index++) {
        const PatternOption *option = &pattern_options[index];
        for (char **each = input->patterns[option->subject][option->action]; each && *each; each++)
            describe_option(text, option->name, *each);
    }
    describe_option(text, "heap", input->heap);
    describe_option(text, "min-size", input->least_size);
    describe_option(text, "max-size", input->greatest_size);
    describe_option(text, "hide-system", input->hides_system ? "" : NULL);
    return g_string_free(text, FALSE);
}

bool input_has_filters(const Input *input)
{
    g_autofree char *description = describe_filters(input);
    return *description || input->hides_inlined;
}

bool input_selects_blocks(const Input *input)
{
    return input->patterns[PATTERN_TYPE][FILTER_FOCUS] ||
           input->patterns[PATTERN_TYPE][FILTER_IGNORE] || input->heap || input->least_size ||
           input->greatest_size;
}

/* ---- Files ---- */

char **input_choose_files(char *const *files, GError **error)
{
    if (!files[0])
        return folder_find_newest_run(".", error);
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    for (char *const *file = files; *file; file++) {
        const bool is_folder = g_file_test(*file, G_FILE_TEST_IS_DIR);
        g_auto(GStrv) run = is_folder ? folder_find_newest_run(*file, error) : NULL;
        if (is_folder && !run)
            return NULL;
        g_strv_builder_addv(chosen, run ? (const char **)run : (const char *[]){*file, NULL});
    }
    return g_strv_builder_end(chosen);
}

char *input_name_files(char *const *files)
{
    const guint count = g_strv_length((char **)files);
    return count == 1 ? g_strdup(files[0]) : g_strdup_printf("%s and %u more", files[0], count - 1);
}

Profile *input_read(char *const *named, GError **error)
{
    g_auto(GStrv) files = input_choose_files(named, error);
    if (!files)
        return NULL;
    if (!files[1])
        folder_warn_of_rest_of_run(files[0]);
    g_autofree char *name = input_name_files(files);
    g_autofree char *activity = g_strconcat("reading ", name, NULL);
    Progress *progress = progress_begin(activity);
    Profile *profile = formats_open_profiles((const char *const *)files, error);
    progress_end(progress);
    return profile;
}

/* ---- Filtering ---- */

/* The path of a file of the user's whose functions have no names, or NULL. */
static const char *find_stripped_object(const Profile *profile)
{
    const uint32_t flags = PROFILE_FUNCTION_USER | PROFILE_FUNCTION_UNNAMED;
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if ((profile->functions.at[id].flags & flags) == flags)
            return profile->objects.at[profile->functions.at[id].object].path;
    return NULL;
}

char *input_explain_mismatch(const Profile *profile, PatternSubject subject, const char *pattern)
{
    g_auto(GStrv) names = pattern_list_names(profile, subject);
    const bool is_number = !pattern[strspn(pattern, "0123456789")];
    const char *nearest = is_number ? NULL : cli_find_nearest(pattern, (const char *const *)names);
    g_autofree char *looser = g_strdup_printf("*%s*", pattern);
    for (char **name = names; !is_number && !nearest && *name; name++)
        if (strstr(*name, pattern))
            nearest = looser;

    GString *text = g_string_new(NULL);
    g_string_printf(text, "no %s matches '%s'", pattern_subject_names[subject], pattern);
    const char *stripped = subject == PATTERN_FUNCTION ? find_stripped_object(profile) : NULL;
    if (stripped)
        g_string_append_printf(text, "; %s is stripped, so its functions have no names", stripped);
    if (nearest)
        g_string_append_printf(text, "; did you mean '%s'?", nearest);
    else if (!stripped)
        g_string_append_printf(text, "; 'vgprof report --by=%s' lists them",
                               subject == PATTERN_FILE ? "file" : pattern_subject_names[subject]);
    return g_string_free(text, FALSE);
}

/* To focus on nothing is an error, since a gate would then pass whatever happened. */
static bool mark_pattern(const Input *input, const PatternOption *option, const char *pattern,
                         Profile *const *profiles, Filter *filters, size_t count, GError **error)
{
    const bool needs_last = input->is_gated && option->action == FILTER_FOCUS &&
                            (option->subject == PATTERN_FUNCTION ||
                             option->subject == PATTERN_OBJECT || option->subject == PATTERN_FILE);
    bool has_matched = false;
    for (size_t index = 0; index < count; index++) {
        const Profile *profile = profiles[index];
        bool *marks = filter_get_marks(&filters[index], profile, option->subject, option->action);
        g_autofree bool *selected = pattern_select(profile, option->subject, pattern);
        for (uint32_t id = 0; selected && id < pattern_count_ids(profile, option->subject); id++)
            marks[id] |= selected[id];
        has_matched = selected || (has_matched && !needs_last);
    }
    if (has_matched)
        return true;
    g_autofree char *cause = input_explain_mismatch(profiles[count - 1], option->subject, pattern);
    if (option->action == FILTER_FOCUS)
        return profile_refuse(error, "--%s: %s", option->name, cause);
    cli_warn("--%s: %s", option->name, cause);
    return true;
}

/* Sets `filters`, one for each profile. */
static bool make_filters(const Input *input, Profile *const *profiles, char *const *names,
                         size_t count, Filter *filters, GError **error)
{
    g_autofree char *description = describe_filters(input);
    for (size_t index = 0; index < count; index++) {
        if (*description && !stacks_require(profiles[index], "a filter", error)) {
            g_prefix_error(error, "%s: ", names[index]);
            return false;
        }
        filters[index] = parse_limits(input, NULL);
        if (input->hides_system)
            filter_hide_system(&filters[index], profiles[index]);
    }
    for (size_t index = 0; index < PATTERN_OPTIONS; index++) {
        const PatternOption *option = &pattern_options[index];
        for (char **each = input->patterns[option->subject][option->action]; each && *each; each++)
            if (!mark_pattern(input, option, *each, profiles, filters, count, error))
                return false;
    }
    return true;
}

bool input_filter(const Input *input, Profile **profiles, char *const *names, size_t count,
                  ProfileCosts *doubts, GError **error)
{
    for (size_t index = 0; !input->keeps_addresses && index < count; index++)
        addresses_forget(profiles[index]);
    for (size_t index = 0; input->keeps_wrappers && index < count; index++)
        stacks_keep_wrappers(profiles[index]);
    if (!input_has_filters(input))
        return true;
    g_autofree Filter *filters = g_new0(Filter, count);
    const bool is_sound = make_filters(input, profiles, names, count, filters, error);

    g_autofree char *description = describe_filters(input);
    g_autofree char *note = g_strdup_printf("Filtered by%s%s.", description,
                                            input->hides_inlined ? " --hide-inlined" : "");
    for (size_t index = 0; index < count; index++) {
        if (is_sound && !profiles[index]->flat) {
            g_autoptr(Profile) whole = profiles[index];
            profile_intern_name(whole, &whole->notes.any, note);
            if (filter_expose_inlined(whole, &filters[index]))
                profile_add_note(whole, "Where a function in focus is inlined in one that ran on "
                                        "several stacks, its stack begins with that host.");
            profiles[index] = filter_apply(whole, &filters[index], doubts ? &doubts[index] : NULL);
        }
        filter_clear(&filters[index]);
    }
    return is_sound;
}

Profile *input_load(const Input *input, char *const *files, GError **error)
{
    g_auto(GStrv) chosen = input_choose_files(files, error);
    if (!chosen)
        return NULL;
    g_autofree char *name = input_name_files(chosen);
    g_autoptr(Profile) profile = input_read(chosen, error);
    return profile && input_filter(input, &profile, &name, 1, NULL, error)
               ? g_steal_pointer(&profile)
               : NULL;
}
