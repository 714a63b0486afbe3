/* Matching goes in passes, from strict to lenient. A pass gives each item that is still single a
 * key; the items of one key are paired in the order of their lines. */
#include "config.h"

#include "profile/diff.h"

#include <string.h>

#include "profile/short_name.h"

typedef struct Matcher Matcher;

typedef struct {
    /* Appends the key of an item, or nothing to leave it out of the pass. */
    void (*append_key)(GString *key, const Matcher *matcher, int side, uint32_t item);
    bool is_greedy; /* pairs as many as it can even if the sides have different numbers of a key */
} Pass;

/* Items are functions, or rows of groupings counted from 1. */
struct Matcher {
    const Profile *profiles[DIFF_SIDES];
    const Grouping *groupings[DIFF_SIDES]; /* NULL while matching functions */
    const uint32_t *new_function;          /* of each old one, while matching rows */
    uint32_t counts[DIFF_SIDES];           /* with item 0 */
    uint32_t *partners[DIFF_SIDES];
};

typedef struct {
    char *key;
    int side;
    uint32_t line;
    uint32_t item;
} Candidate;

static const GroupRow *get_row(const Matcher *matcher, int side, uint32_t item)
{
    return &matcher->groupings[side]->rows[item - 1];
}

static ProfileLocation locate_item(const Matcher *matcher, int side, uint32_t item)
{
    if (matcher->groupings[side])
        return group_locate_row(matcher->groupings[side], get_row(matcher, side, item));
    const ProfileFunction *function = &matcher->profiles[side]->functions.at[item];
    return (ProfileLocation){function->file, function->line, 0};
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *first = left;
    const Candidate *second = right;
    const int by_key = strcmp(first->key, second->key);
    if (by_key || first->side != second->side)
        return by_key ? by_key : first->side - second->side;
    return (first->line > second->line) - (first->line < second->line);
}

static guint count_alike(const GArray *candidates, guint start, const char *key, int side)
{
    const Candidate *all = (const Candidate *)candidates->data;
    guint end = start;
    while (end < candidates->len && all[end].side == side && strcmp(all[end].key, key) == 0)
        end++;
    return end - start;
}

static void run_pass(Matcher *matcher, const Pass *pass)
{
    g_autoptr(GStringChunk) keys = g_string_chunk_new(1 << 16);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (int side = 0; side < DIFF_SIDES; side++) {
        for (uint32_t item = 1; item < matcher->counts[side]; item++) {
            g_string_truncate(key, 0);
            if (!matcher->partners[side][item])
                pass->append_key(key, matcher, side, item);
            if (!key->len)
                continue;
            const Candidate candidate = {g_string_chunk_insert(keys, key->str), side,
                                         locate_item(matcher, side, item).line, item};
            g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, compare_candidates);

    for (guint start = 0; start < candidates->len;) {
        const Candidate *run = &g_array_index(candidates, Candidate, start);
        const guint olds = count_alike(candidates, start, run->key, DIFF_OLD);
        const guint news = count_alike(candidates, start + olds, run->key, DIFF_NEW);
        const guint pairs = olds == news || pass->is_greedy ? MIN(olds, news) : 0;
        for (guint index = 0; index < pairs; index++) {
            matcher->partners[DIFF_OLD][run[index].item] = run[olds + index].item;
            matcher->partners[DIFF_NEW][run[olds + index].item] = run[index].item;
        }
        start += olds + news;
    }
}

/* `passes` ends with an empty one. Free both `partners` with g_free. */
static void run_passes(Matcher *matcher, const Pass *passes)
{
    for (int side = 0; side < DIFF_SIDES; side++)
        matcher->partners[side] = g_new0(uint32_t, matcher->counts[side]);
    for (; passes->append_key; passes++)
        run_pass(matcher, passes);
}

/* ---- Parts of keys ---- */

/* Leaves out the line and column that D puts in a lambda's name: "__lambda_L38_C14". */
static void append_stable_name(GString *key, const char *name)
{
    for (const char *mark = strstr(name, "_L"); mark; mark = strstr(name, "_L")) {
        const char *column = mark + 2 + strspn(mark + 2, "0123456789");
        const bool is_position = column > mark + 2 && g_str_has_prefix(column, "_C");
        g_string_append_len(key, name, mark + 2 - name);
        name = is_position ? column + 2 + strspn(column + 2, "0123456789") : mark + 2;
    }
    g_string_append(key, name);
}

static void append_basename(GString *key, const char *path)
{
    g_string_append_printf(key, "\n%s", path ? basename(path) : "");
}

static void append_object(GString *key, const Profile *profile, uint32_t id)
{
    const ProfileObject *object = &profile->objects.at[id];
    const size_t start = key->len;
    append_basename(key, object->flags & PROFILE_OBJECT_PROGRAM ? NULL : object->path);
    const char *version = strstr(key->str + start, ".so");
    if (version)
        g_string_truncate(key, version - key->str);
}

/* ---- Functions ---- */

static void key_by_name(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    append_stable_name(key, matcher->profiles[side]->functions.at[item].name);
}

static void key_by_name_and_file(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    key_by_name(key, matcher, side, item);
    append_basename(key, matcher->profiles[side]->files.at[locate_item(matcher, side, item).file]);
}

static void key_by_name_and_object(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    key_by_name_and_file(key, matcher, side, item);
    append_object(key, matcher->profiles[side], matcher->profiles[side]->functions.at[item].object);
}

static void key_by_name_and_paths(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const Profile *profile = matcher->profiles[side];
    const ProfileFunction *function = &profile->functions.at[item];
    key_by_name(key, matcher, side, item);
    g_string_append_printf(key, "\n%s\n%s", function->file ? profile->files.at[function->file] : "",
                           function->object ? profile->objects.at[function->object].path : "");
}

static void key_by_name_and_line(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    key_by_name_and_file(key, matcher, side, item);
    g_string_append_printf(key, "\n%u", locate_item(matcher, side, item).line);
}

/* Callgrind also keeps the suffixes that a compiler gives to its copies of a function, and a
 * symbol's version. */
static void key_without_parameters(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    static const char *const suffixes[] = {" [clone ", ".constprop.", ".isra.",
                                           ".part.",   ".lto_priv.",  "@"};
    g_autofree char *original = g_strdup(matcher->profiles[side]->functions.at[item].name);
    for (size_t index = 0; matcher->profiles[side]->flat && index < G_N_ELEMENTS(suffixes);
         index++) {
        char *suffix = strstr(original, suffixes[index]);
        if (suffix)
            *suffix = '\0';
    }
    g_autofree char *name = short_name_drop_parameters(original);
    append_stable_name(key, name);
}

/* A function with no symbol is "libz.so.1+0x3430" here, and "0x0000000000003430" to callgrind. */
static void key_by_address(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const Profile *profile = matcher->profiles[side];
    const ProfileFunction *function = &profile->functions.at[item];
    const char *address = g_strrstr(function->name, "0x");
    if (!address || !function->object ||
        !(address == function->name || function->flags & PROFILE_FUNCTION_UNNAMED))
        return;
    g_string_append(key, address + 2 + strspn(address + 2, "0"));
    append_basename(key, profile->objects.at[function->object].path);
}

uint32_t *diff_match_functions(const Profile *old, const Profile *new)
{
    static const Pass passes[] = {
        {key_by_name_and_paths, false}, {key_by_name_and_object, false},
        {key_by_name_and_line, false},  {key_by_name_and_file, true},
        {key_by_name, false},           {key_without_parameters, false},
        {key_by_address, false},        {0},
    };
    Matcher matcher = {
        .profiles = {old, new},
        .counts = {old->functions.count, new->functions.count},
    };
    run_passes(&matcher, passes);
    g_free(matcher.partners[DIFF_NEW]);
    return matcher.partners[DIFF_OLD];
}

/* ---- Rows ---- */

static void key_by_function(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const uint32_t own = get_row(matcher, side, item)->function;
    const uint32_t function = side == DIFF_OLD ? matcher->new_function[own] : own;
    if (function)
        g_string_append_printf(key, "%u", function);
}

/* A site's function and what it does there: the type that it allocates most, or that it frees. */
static void key_by_role(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const GroupBlocks *blocks = get_row(matcher, side, item)->blocks;
    key_by_function(key, matcher, side, item);
    if (!key->len || !blocks || !blocks->shares->len)
        return;
    const uint32_t type = g_array_index(blocks->shares, GroupShare, 0).id;
    g_string_append_c(key, '\n');
    append_stable_name(key, type ? matcher->profiles[side]->types.at[type] : "");
}

static void key_by_offset(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const uint32_t function = get_row(matcher, side, item)->function;
    const uint32_t line = locate_item(matcher, side, item).line;
    key_by_function(key, matcher, side, item);
    if (key->len && line)
        g_string_append_printf(key, "\n%u",
                               line - matcher->profiles[side]->functions.at[function].line);
}

/* For all but functions, lines and sites. */
static void key_by_row_name(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    g_autofree char *name =
        group_name_row(matcher->groupings[side], get_row(matcher, side, item), NULL);
    append_stable_name(key, name);
}

static void key_by_field_in_function(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    key_by_function(key, matcher, side, item);
    if (key->len)
        key_by_row_name(g_string_append_c(key, '\n'), matcher, side, item);
}

static void key_by_field_at_offset(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    key_by_offset(key, matcher, side, item);
    if (key->len)
        key_by_row_name(g_string_append_c(key, '\n'), matcher, side, item);
}

/* Of data that has no site, as a global. */
static void key_by_data_name(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    if (get_row(matcher, side, item)->id)
        key_by_row_name(key, matcher, side, item);
}

static void key_by_file_name(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    append_basename(key, matcher->profiles[side]->files.at[get_row(matcher, side, item)->id]);
}

static void key_by_object_name(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    if (get_row(matcher, side, item)->id)
        append_object(key, matcher->profiles[side], get_row(matcher, side, item)->id);
}

static void key_by_thread_number(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const uint32_t thread = get_row(matcher, side, item)->id;
    g_string_append_printf(key, "%u", matcher->profiles[side]->threads.at[thread].number);
}

static void key_by_command(GString *key, const Matcher *matcher, int side, uint32_t item)
{
    const uint32_t process = get_row(matcher, side, item)->id;
    const char *command = matcher->profiles[side]->processes.at[process].command;
    g_string_append_printf(key, "\n%s", command ? command : "");
}

static void key_by_nothing(GString *key, G_GNUC_UNUSED const Matcher *matcher,
                           G_GNUC_UNUSED int side, G_GNUC_UNUSED uint32_t item)
{
    g_string_append_c(key, '\n');
}

bool diff_is_of_one_run(const Profile *old, const Profile *new)
{
    if (old->processes.count != 2 || new->processes.count != 2)
        return false;
    const ProfileProcess *first = &old->processes.at[1];
    const ProfileProcess *second = &new->processes.at[1];
    return first->pid && first->pid == second->pid && first->identity == second->identity &&
           first->part != second->part;
}

static const Pass *choose_passes(const Grouping *old, const Grouping *new)
{
    static const Pass passes[][6] = {
        [GROUP_FUNCTION] = {{key_by_function, false}},
        [GROUP_LINE] = {{key_by_function, false}, {key_by_offset, true}},
        [GROUP_FILE] = {{key_by_row_name, false}, {key_by_file_name, false}},
        [GROUP_OBJECT] = {{key_by_row_name, false}, {key_by_object_name, false}},
        [GROUP_SITE] = {{key_by_data_name, true},
                        {key_by_role, false},
                        {key_by_offset, true},
                        {key_by_role, true},
                        {key_by_function, false}},
        [GROUP_TYPE] = {{key_by_row_name, true}},
        [GROUP_THREAD] = {{key_by_row_name, false}, {key_by_thread_number, true}},
        [GROUP_PROCESS] = {{key_by_row_name, false},
                           {key_by_command, true},
                           {key_by_nothing, false}},
        [GROUP_HEAP] = {{key_by_row_name, false}},
        [GROUP_FIELD] = {{key_by_row_name, true}},
        [GROUP_ACCESS] = {{key_by_field_in_function, false},
                          {key_by_field_at_offset, true},
                          {key_by_field_in_function, true}},
    };
    /* In two dumps nothing has moved, and a site in only one of them is no other site. */
    static const Pass unmoved[] = {{key_by_data_name, true}, {key_by_offset, true}, {0}};
    const bool has_lines = old->by == GROUP_LINE || old->by == GROUP_SITE;
    return has_lines && diff_is_of_one_run(old->profile, new->profile) ? unmoved : passes[old->by];
}

GArray *diff_match_rows(const Grouping *old, const Grouping *new)
{
    g_autofree uint32_t *new_function = diff_match_functions(old->profile, new->profile);
    Matcher matcher = {
        .profiles = {old->profile, new->profile},
        .groupings = {old, new},
        .new_function = new_function,
        .counts = {old->count + 1, new->count + 1},
    };
    run_passes(&matcher, choose_passes(old, new));
    g_autofree uint32_t *new_of_old = matcher.partners[DIFF_OLD];
    g_autofree uint32_t *old_of_new = matcher.partners[DIFF_NEW];

    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(DiffPair));
    for (uint32_t item = 1; item <= new->count; item++) {
        const DiffPair pair = {old_of_new[item] ? &old->rows[old_of_new[item] - 1] : NULL,
                               &new->rows[item - 1]};
        g_array_append_val(pairs, pair);
    }
    for (uint32_t item = 1; item <= old->count; item++)
        if (!new_of_old[item])
            g_array_append_vals(pairs, &(DiffPair){.old = &old->rows[item - 1]}, 1);
    return pairs;
}

/* ---- Stacks ---- */

MergedTree *diff_match_stacks(const Profile *old, const Profile *new)
{
    g_autofree uint32_t *frames = diff_match_functions(old, new);
    for (uint32_t id = 1; id < old->functions.count; id++)
        if (!frames[id])
            frames[id] = new->functions.count + id;
    const MergedSide sides[MERGED_SIDES] = {
        [DIFF_OLD] = {.profile = old, .function_frames = frames},
        [DIFF_NEW] = {.profile = new},
    };
    return merged_tree_new(sides, new->functions.count + old->functions.count, MERGED_TOP_DOWN);
}

uint32_t diff_find_function(const Profile *new, uint32_t frame, int *side)
{
    *side = frame < new->functions.count ? DIFF_NEW : DIFF_OLD;
    return *side == DIFF_NEW ? frame : frame - new->functions.count;
}
