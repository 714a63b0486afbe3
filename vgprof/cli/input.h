/* The profiles that a command reads, and the filters that every such command takes.
 *
 *     g_auto(Input) input = {0};
 *     g_auto(GStrv) files = input_parse_options(&input, &my_command, arguments, options, &error);
 *     Profile *profile = error ? NULL : input_load(&input, files, &error);
 */
#ifndef VGPROF_CLI_INPUT_H
#define VGPROF_CLI_INPUT_H

#include "cli/cli.h"
#include "profile/filter.h"

/* The filters as the user typed them. */
typedef struct {
    char **patterns[PATTERN_SUBJECTS][FILTER_ACTIONS];
    gboolean hides_system;
    gboolean hides_inlined;
    gboolean keeps_wrappers;
    char *heap;
    char *least_size;
    char *greatest_size;
    bool keeps_addresses; /* otherwise each location becomes a line: see profile/addresses.h */
    bool is_gated; /* the functions, files and objects in focus must be in the last profile */
} Input;

void input_clear(Input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

/* cli_parse_options, with the filters added to the command's own `options`. */
char **input_parse_options(Input *input, const Command *command, char **arguments,
                           const GOptionEntry *options, GError **error);

/* Whether any filter is given; whether one chooses among blocks, so that the heap is of interest.
 */
bool input_has_filters(const Input *input);
bool input_selects_blocks(const Input *input);

/* Reads the NULL-terminated `files` in any format that vgprof knows, one at a time, merges them and
 * applies the filters. A folder stands for the newest run in it, and no file for the current
 * folder. The caller owns the result. */
Profile *input_load(const Input *input, char *const *files, GError **error);

/* ---- The steps of input_load ---- */

/* A copy of `files`, with the profiles that each folder stands for in its place; NULL if a folder
 * has none. Free with g_strfreev. */
char **input_choose_files(char *const *files, GError **error);

/* What messages call these files. Free with g_free. */
char *input_name_files(char *const *files);

Profile *input_read(char *const *named, GError **error);

/* Replaces each of `count` profiles by what the filters leave of it; `names` are for messages. A
 * pattern need match in only one of them. `doubts` is NULL, or has an entry for each: see
 * filter_apply. After a failure the caller still owns the profiles. */
bool input_filter(const Input *input, Profile **profiles, char *const *names, size_t count,
                  ProfileCosts *doubts, GError **error);

/* Says that `pattern` matches nothing, and what may have been meant. Free with g_free. */
char *input_explain_mismatch(const Profile *profile, PatternSubject subject, const char *pattern);

#endif
