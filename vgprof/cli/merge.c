#include "config.h"

#include "cli/cli.h"
#include "cli/input.h"
#include "formats/callgrind_write.h"
#include "formats/open.h"
#include "profile/caches.h"
#include "profile/merge.h"

/* Filters may name processes, so with them the processes are kept apart until all are read. */
static Profile *load_combined(const Input *input, char *const *files, GError **error)
{
    Profile *sum;
    if (input_has_filters(input)) {
        g_autoptr(Merge) merge = merge_new(true);
        Profile *filtered = input_load(input, files, error);
        sum = filtered && merge_add(merge, filtered, error) ? merge_finish(merge) : NULL;
    } else {
        g_auto(GStrv) chosen = input_choose_files(files, error);
        sum = chosen ? formats_open_combined((const char *const *)chosen, error) : NULL;
    }
    return sum;
}

static int run_merge(char **arguments)
{
    g_autofree char *output = NULL;
    gboolean combines = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write the sum to this file; - is the standard output", "FILE"},
        {"combine-processes", 0, 0, G_OPTION_ARG_NONE, &combines,
         "Make all processes one, for a smaller file", NULL},
        {0},
    };
    g_auto(Input) input = {.keeps_addresses = true};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) files = input_parse_options(&input, &merge_command, arguments, options, &error);
    if (!output)
        profile_refuse(&error, "name the file to write, with -o");
    if (!*files)
        profile_refuse(&error, "name the profiles to merge");

    g_autoptr(Profile) sum =
        error ? NULL : (combines ? load_combined : input_load)(&input, files, &error);
    if (!sum)
        return cli_report(error);
    if (sum->rep_cost == PROFILE_REP_MIXED)
        cli_warn("%s", profile_unlike_counts_note);
    if (!caches_are_alike(sum, sum))
        cli_warn("%s", caches_unlike_note);
    return callgrind_write_file(sum, &(CallgrindOptions){0}, output, &error) ? 0
                                                                             : cli_report(error);
}

const Command merge_command = {
    .name = "merge",
    .operands = "-o OUT FILE...",
    .summary = "Add profiles up into one",
    .details =
        "Events add up exactly, in any order or grouping. Processes stay apart, so the result can\n"
        "still be split by process; its peak is the sum of each process's own, and each keeps its\n"
        "timeline. Dumps of one process become one: its live blocks are those of the latest dump,\n"
        "and its peak is the highest.",
    .examples = "  vgprof merge -o job.profile vgprof.out.*\n",
    .run = run_merge,
};
