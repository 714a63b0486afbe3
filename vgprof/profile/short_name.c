#include "config.h"

#include "profile/short_name.h"

#include <string.h>

#include "names/brackets.h"

enum {
    COMFORTABLE_LENGTH = 56, /* template arguments are shown if the name then stays this short */
    TOLERABLE_LENGTH = 100,  /* or this short, if they tell two functions apart */
    DEEPEST_LEVEL = 3,
    DEEPEST_KEPT_LEVEL = 16, /* where length is no concern; this bounds the recursion */
};

/* How much of a name is kept. */
typedef struct {
    int levels;      /* of nested template arguments; 0 keeps "<...>", and -1 not even that */
    bool parameters; /* and what follows them */
    bool is_type;    /* so a space does not end a return type */
} Detail;

/* ---- Scanning ---- */

static bool is_word_character(char character)
{
    return g_ascii_isalnum(character) || character == '_';
}

/* The length of text at `at` that no reader needs, or 0. */
static size_t measure_noise(const char *at)
{
    static const char *const words[] = {
        "(anonymous namespace)::", "__cxx11::", "__1::", "[abi:cxx11]"};
    static const char *const default_arguments[] = {", std::allocator<", ", std::char_traits<",
                                                    ", std::default_delete<", ", std::less<"};
    for (size_t index = 0; index < G_N_ELEMENTS(words); index++)
        if (*at == *words[index] && g_str_has_prefix(at, words[index]))
            return strlen(words[index]);
    for (size_t index = 0; *at == ',' && index < G_N_ELEMENTS(default_arguments); index++)
        if (g_str_has_prefix(at, default_arguments[index]))
            return brackets_skip(at + strlen(default_arguments[index]) - 1) - at;
    return at[0] == ' ' && at[1] == '>';
}

/* D names the function or type that a template makes twice, as in "map!(f).map". Given the output
 * before the '!' and the input after the arguments, returns the length of the repeat. */
static size_t measure_eponym(const GString *out, size_t name_end, const char *after)
{
    size_t start = name_end;
    while (start > 0 && is_word_character(out->str[start - 1]))
        start--;
    const size_t length = name_end - start;
    const bool repeats = length && *after == '.' &&
                         strncmp(after + 1, out->str + start, length) == 0 &&
                         !is_word_character(after[1 + length]);
    return repeats ? 1 + length : 0;
}

/* ---- Abbreviating ---- */

static void append_abbreviated(GString *out, const char *start, const char *end, Detail detail);

/* Appends the template arguments that open at `at`, and returns where they end. */
static const char *append_list(GString *out, const char *at, int levels)
{
    const char *open = *at == '!' ? at + 1 : at;
    const char *closing = brackets_find_closing(open);
    if (levels >= 0) {
        g_string_append_len(out, at, open + 1 - at);
        if (levels > 0)
            append_abbreviated(out, open + 1, closing,
                               (Detail){.levels = levels - 1, .is_type = true});
        else if (closing > open + 1)
            g_string_append(out, "...");
        g_string_append_c(out, *open == '<' ? '>' : ')');
    }
    return *closing ? closing + 1 : closing;
}

/* The same, where D may have several lists in a row, and then the name again. */
static const char *append_arguments(GString *out, const char *at, int levels)
{
    if (*at == '<')
        return append_list(out, at, levels);
    const size_t name_end = out->len;
    while (g_str_has_prefix(at, "!("))
        at = append_list(out, at, levels);
    return at + measure_eponym(out, name_end, at);
}

/* In D's "const(char)" the parentheses hold no parameters. */
static bool follows_qualifier(const GString *out)
{
    static const char *const qualifiers[] = {"const", "immutable", "shared", "inout"};
    size_t start = out->len;
    while (start > 0 &&
           (is_word_character(out->str[start - 1]) || strchr(".:", out->str[start - 1])))
        start--;
    for (size_t index = 0; index < G_N_ELEMENTS(qualifiers); index++)
        if (strcmp(out->str + start, qualifiers[index]) == 0)
            return true;
    return false;
}

/* Returns where the name goes on after the parameters at `open` and their qualifiers. */
static const char *skip_parameters(const char *open)
{
    const char *after = brackets_skip(open);
    if (*after != ' ')
        return after;
    const size_t length = strcspn(after, ":.,>)");
    const char *clone = g_strstr_len(after, (gssize)length, " [clone");
    return clone ? clone : after + length;
}

/* Recurses only as deep as `detail.levels`. */
static void append_abbreviated(GString *out, const char *start, const char *end, Detail detail)
{
    /* Only a function template's name begins with its return type. */
    bool in_return_type = !detail.is_type && strstr(start, ">(");
    for (const char *at = start; at < end;) {
        const bool begins_word = at == start || strchr(" :", at[-1]);
        const size_t noise = measure_noise(at);
        const size_t opaque = noise ? 0 : brackets_measure_opaque(start, at);
        if (noise) {
            at += noise;
        } else if (opaque) {
            in_return_type &= *at != 'o';
            g_string_append_len(out, at, MIN((ptrdiff_t)opaque, end - at));
            at += opaque;
        } else if (*at == '<' || (*at == '!' && at[1] == '(')) {
            /* Rust's "<Type as Trait>::method" would have nothing left. */
            at = append_arguments(out, at, at == start && !detail.is_type ? 1 : detail.levels);
        } else if (*at == '(' && begins_word && in_return_type) {
            at = brackets_skip(at);
        } else if (*at == '(' && !begins_word && !detail.parameters && !follows_qualifier(out)) {
            in_return_type = false;
            at = skip_parameters(at);
        } else if (*at == ' ' && in_return_type) {
            g_string_truncate(out, 0);
            at++;
        } else {
            in_return_type &= *at != '(';
            g_string_append_c(out, *at++);
        }
    }
}

static char *abbreviate(const char *name, Detail detail)
{
    GString *out = g_string_new(NULL);
    append_abbreviated(out, name, name + strlen(name), detail);
    if (out->len == 0)
        g_string_append(out, name);
    return g_string_free(out, FALSE);
}

/* Keeps the most levels of template arguments, but at least `detail.levels`, that are comfortable.
 */
static char *abbreviate_to_fit(const char *name, Detail detail)
{
    char *best = abbreviate(name, detail);
    while (detail.levels < DEEPEST_LEVEL && strstr(best, "...")) {
        detail.levels++;
        g_autofree char *longer = abbreviate(name, detail);
        if (strlen(longer) > COMFORTABLE_LENGTH)
            break;
        g_free(best);
        best = g_steal_pointer(&longer);
    }
    return best;
}

char *short_name_strip(const char *name)
{
    return abbreviate(name, (Detail){.levels = -1});
}

char *short_name_drop_parameters(const char *name)
{
    return abbreviate(name, (Detail){.levels = DEEPEST_KEPT_LEVEL});
}

char *short_name_collapse(const char *name)
{
    return abbreviate(name, (Detail){.parameters = true, .is_type = true});
}

char *short_name_of_type(const char *name)
{
    if (strlen(name) <= COMFORTABLE_LENGTH)
        return g_strdup(name);
    return abbreviate_to_fit(name, (Detail){.levels = 1, .is_type = true});
}

/* ---- A name for each function ---- */

/* Another profiler's file may be from Windows. */
static const char *drop_folders(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

static char *append_place(const char *name, const Profile *profile, const ProfileFunction *function)
{
    if (!function->file || !function->line)
        return g_strdup(name);
    const char *file = drop_folders(profile->files.at[function->file]);
    return g_strdup_printf("%s [%s:%u]", name, file, function->line);
}

/* Whether the function is a lambda, or is defined inside another function. */
static bool is_local(const char *name)
{
    if (!strchr(name, '(') && !strstr(name, "lambda"))
        return false;
    g_autofree char *outline = abbreviate(name, (Detail){.levels = -1, .parameters = true});
    if (strstr(outline, "__lambda") || strstr(outline, "{lambda") || strstr(outline, "$_"))
        return true;
    const char *open = strchr(outline, '(');
    const char *rest = open ? skip_parameters(open) : "";
    return *rest == '.' || *rest == ':';
}

static char *name_briefly(const Profile *profile, const ProfileFunction *function)
{
    if (function->flags &
        (PROFILE_FUNCTION_REGION | PROFILE_FUNCTION_UNNAMED | PROFILE_FUNCTION_VERBATIM))
        return g_strdup(function->name);
    g_autofree char *name = abbreviate_to_fit(function->name, (Detail){.levels = 0});
    return is_local(function->name) ? append_place(name, profile, function) : g_strdup(name);
}

/* The ways to tell apart functions with the same brief name, best first. */
static const Detail finer_details[] = {
    {.levels = 1},
    {.levels = 2},
    {.levels = 0, .parameters = true},
    {.levels = 1, .parameters = true},
    {.levels = 2, .parameters = true},
};
enum { BY_PLACE = G_N_ELEMENTS(finer_details), BY_OBJECT, BY_FILE_NAME, BY_PATH, WAY_COUNT };

void short_name_add_forms(GPtrArray *forms, const char *name)
{
    const int deepest = strpbrk(name, "<!") ? DEEPEST_LEVEL : 0;
    for (int levels = 0; levels <= deepest; levels++)
        g_ptr_array_add(forms, abbreviate(name, (Detail){.levels = levels}));
    for (size_t way = 0; way < G_N_ELEMENTS(finer_details); way++)
        if (finer_details[way].parameters && finer_details[way].levels <= deepest)
            g_ptr_array_add(forms, abbreviate(name, finer_details[way]));
}

static char *name_distinctly(const Profile *profile, uint32_t id, const char *brief, int way)
{
    const ProfileFunction *function = &profile->functions.at[id];
    const bool has_place = g_str_has_suffix(brief, "]") && strstr(brief, " [");
    if (way == BY_OBJECT && function->object) {
        g_autofree char *object = g_path_get_basename(profile->objects.at[function->object].path);
        return g_strdup_printf("%s [%s]", brief, object);
    }
    if (way >= BY_FILE_NAME && function->file && !function->line) {
        const char *path = profile->files.at[function->file];
        return g_strdup_printf("%s [%s]", brief, way == BY_PATH ? path : drop_folders(path));
    }
    if (way >= BY_PLACE)
        return has_place ? g_strdup(brief) : append_place(brief, profile, function);
    g_autofree char *name = abbreviate(function->name, finer_details[way]);
    if (strlen(name) > TOLERABLE_LENGTH || function->flags & PROFILE_FUNCTION_VERBATIM)
        return g_strdup(brief);
    return has_place ? append_place(name, profile, function) : g_steal_pointer(&name);
}

static void count_name(GHashTable *counts, char *name)
{
    const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
    g_hash_table_insert(counts, g_strdup(name), GUINT_TO_POINTER(count + 1));
}

static guint get_count(GHashTable *counts, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, name));
}

/* Renames those of `clashing` to which `way` gives a name of their own, and keeps the others in it.
 * `counts` has every name that was ever proposed, so none is given twice. */
static void separate_names(const Profile *profile, char **names, GArray *clashing,
                           GHashTable *counts, int way)
{
    uint32_t *ids = (uint32_t *)clashing->data;
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < clashing->len; index++) {
        g_ptr_array_add(proposals, name_distinctly(profile, ids[index], names[ids[index]], way));
        count_name(counts, proposals->pdata[index]);
    }
    guint left = 0;
    for (guint index = 0; index < clashing->len; index++) {
        if (get_count(counts, proposals->pdata[index]) == 1) {
            g_free(names[ids[index]]);
            names[ids[index]] = g_strdup(proposals->pdata[index]);
        } else {
            ids[left++] = ids[index];
        }
    }
    g_array_set_size(clashing, left);
}

/* Of those with one name, a function that outranks the others keeps it. */
static void spare_best_known(const Profile *profile, char *const *names, GArray *clashing)
{
    g_autofree uint8_t *ranks = profile_rank_namesakes(profile);
    g_autofree bool *is_tied = g_new0(bool, profile->functions.count);
    g_autoptr(GHashTable) leaders = g_hash_table_new(g_str_hash, g_str_equal);
    uint32_t *ids = (uint32_t *)clashing->data;
    for (guint index = 0; index < clashing->len; index++) {
        const uint32_t leader = get_count(leaders, names[ids[index]]);
        if (!leader || ranks[ids[index]] > ranks[leader])
            g_hash_table_insert(leaders, names[ids[index]], GUINT_TO_POINTER(ids[index]));
        else if (ranks[ids[index]] == ranks[leader])
            is_tied[leader] = true;
    }
    guint left = 0;
    for (guint index = 0; index < clashing->len; index++)
        if (is_tied[ids[index]] || get_count(leaders, names[ids[index]]) != ids[index])
            ids[left++] = ids[index];
    g_array_set_size(clashing, left);
}

static void number_names(char **names, const GArray *clashing, GHashTable *counts)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < clashing->len; index++) {
        char **name = &names[g_array_index(clashing, uint32_t, index)];
        g_autofree char *brief = g_steal_pointer(name);
        do {
            g_free(*name);
            count_name(numbers, brief);
            *name = g_strdup_printf("%s #%u", brief, get_count(numbers, brief));
        } while (get_count(counts, *name));
    }
}

char **short_name_list(const Profile *profile)
{
    char **names = g_new0(char *, profile->functions.count + 1);
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    names[0] = g_strdup("");
    for (uint32_t id = 1; id < profile->functions.count; id++) {
        names[id] = name_briefly(profile, &profile->functions.at[id]);
        count_name(counts, names[id]);
    }

    g_autoptr(GArray) clashing = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (get_count(counts, names[id]) > 1)
            g_array_append_val(clashing, id);
    for (int way = 0; way < WAY_COUNT; way++) {
        if (way == BY_PLACE)
            spare_best_known(profile, names, clashing);
        separate_names(profile, names, clashing, counts, way);
    }
    number_names(names, clashing, counts);
    return names;
}
