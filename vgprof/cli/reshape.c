#include "config.h"

#include "cli/reshape.h"

#include <string.h>

#include "profile/by_callers.h"
#include "profile/filter.h"
#include "record/function_pattern.h"

#define SEPARATE_CALLERS "--separate-callers"

#define FOR_EACH_OPTION(option, options)                                                           \
    for (const char *(option) = (options); *(option); (option) += strlen(option) + 1)

static const char *value_of(const char *option)
{
    const char *sign = strchr(option, '=');
    return sign ? sign + 1 : "";
}

typedef bool Matcher(const char *pattern, const char *name);

static bool matches_as_in_callgrind(const char *pattern, const char *name)
{
    return function_pattern_matches(pattern, SPELLING_CALLGRIND, name);
}

static bool is_skipped(const Profile *profile, const ProfileFunction *function, const char *option,
                       Matcher *matches)
{
    if (g_str_has_prefix(option, "--fn-skip="))
        return matches(value_of(option), function->name);
    return g_str_has_prefix(option, "--obj-skip=") && function->object &&
           strcmp(value_of(option), profile->objects.at[function->object].path) == 0;
}

static Profile *skip_functions(const Profile *profile, const char *options, Matcher *matches)
{
    g_auto(Filter) filter = {0};
    bool *is_hidden = NULL;
    FOR_EACH_OPTION(option, options)
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        if (!is_skipped(profile, &profile->functions.at[id], option, matches))
            continue;
        is_hidden = filter_get_marks(&filter, profile, PATTERN_FUNCTION, FILTER_HIDE);
        is_hidden[id] = true;
    }
    return is_hidden ? filter_apply(profile, &filter, NULL) : NULL;
}

/* --separate-callersN=PATTERN goes before --separate-callers=N, in any order. */
static uint32_t count_callers(const ProfileFunction *function, const char *options,
                              Matcher *matches)
{
    uint32_t general = 0;
    int64_t own = -1;
    FOR_EACH_OPTION(option, options)
    {
        if (g_str_has_prefix(option, SEPARATE_CALLERS "="))
            general = g_ascii_strtoull(value_of(option), NULL, 10);
        else if (g_str_has_prefix(option, SEPARATE_CALLERS) &&
                 matches(value_of(option), function->name))
            own = g_ascii_strtoll(option + strlen(SEPARATE_CALLERS), NULL, 10);
    }
    return own < 0 ? general : own;
}

static Profile *separate_callers(const Profile *profile, const char *options, Matcher *matches)
{
    g_autofree uint32_t *depths = g_new0(uint32_t, profile->functions.count);
    bool has_any = false;
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        depths[id] = count_callers(&profile->functions.at[id], options, matches);
        has_any |= depths[id] > 0;
    }
    return has_any ? profile_split_by_callers(profile, depths) : NULL;
}

Profile *reshape_calls(const Profile *profile, const char *options, bool is_as_callgrind)
{
    if (!options || !*options)
        return NULL;
    Matcher *const matches = is_as_callgrind ? matches_as_in_callgrind : pattern_matches_function;
    g_autoptr(Profile) skipped = skip_functions(profile, options, matches);
    Profile *separated = separate_callers(skipped ? skipped : profile, options, matches);
    return separated ? separated : g_steal_pointer(&skipped);
}
