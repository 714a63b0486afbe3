#include "config.h"

#include <errno.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/trace_view.h"
#include "cli/view.h"
#include "formats/open.h"
#include "formats/output.h"
#include "profile/pattern.h"

/* A profile stands for the trace beside it. */
static char *choose_trace(const char *path)
{
    char *beside = trace_file_name(path);
    if (g_file_test(beside, G_FILE_TEST_IS_REGULAR))
        return beside;
    g_free(beside);
    return g_strdup(path);
}

/* A run without --trace replaces the profile, and leaves an earlier run's trace beside it. */
static void check_same_run(const Profile *names, const char *trace_path, const char *profile_path)
{
    g_autoptr(Profile) profile =
        strcmp(trace_path, profile_path) == 0 ? NULL : formats_open_profile(profile_path, NULL);
    const ProfileProcess *traced = &names->processes.at[1];
    for (uint32_t id = 1; profile && id < profile->processes.count; id++)
        if (profile->processes.at[id].pid == traced->pid &&
            strcmp(profile->processes.at[id].command, traced->command) == 0)
            return;
    if (profile)
        cli_fail("%s is from another run than %s; to replay it anyway, name the trace itself",
                 trace_path, profile_path);
}

static bool *select_regions(const Profile *names, const char *pattern)
{
    bool *selected = pattern_select(names, PATTERN_FUNCTION, pattern);
    if (!selected)
        cli_fail("no function or region of the trace matches '%s'", pattern);
    return selected;
}

static int run_trace(char **arguments)
{
    static const char *const formats[] = {"text", "json", "chrome", NULL};
    g_autofree char *format = NULL;
    g_autofree char *output_path = NULL;
    g_autofree char *region = NULL;
    g_autofree char *depth = NULL;
    g_autofree char *least = NULL;
    gboolean has_full_names = FALSE;
    const GOptionEntry options[] = {
        VIEW_TEXT_OPTION("format", format, "text, json (an object a line) or chrome", "FORMAT"),
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
         "Write to OUT, not to the standard output", "OUT"},
        VIEW_TEXT_OPTION("region", region, "Only inside this function or named region", "PATTERN"),
        VIEW_TEXT_OPTION("depth", depth, "Only so many levels of calls", "N"),
        VIEW_TEXT_OPTION("min-duration", least, "Only calls of at least so many instructions", "N"),
        {"full-names", 0, 0, G_OPTION_ARG_NONE, &has_full_names, "Do not shorten names", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) named = cli_parse_options(&trace_command, arguments, options, NULL);
    if (named[0] && named[1])
        cli_fail("name one trace, or the profile that it was written with");
    const TraceFormat chosen = format ? cli_choose("format", format, formats) : TRACE_AS_TEXT;
    TraceLimits limits = {.depth = depth ? cli_parse_amount("--depth", depth) : UINT64_MAX,
                          .least_duration = least ? cli_parse_amount("--min-duration", least) : 0};

    g_auto(GStrv) operands = input_choose_files(named);
    g_autofree char *path = choose_trace(operands[0]);
    if (output_path &&
        (output_is_same_file(output_path, path) || output_is_same_file(output_path, operands[0])))
        cli_fail("%s is a file to be read; name another with -o", output_path);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        cli_fail("cannot read %s: %s", path, g_strerror(errno));
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) reader = trace_reader_new(stream, &error);
    if (!reader)
        cli_fail("cannot read %s: %s", path, error->message);
    check_same_run(reader->names, path, operands[0]);
    g_autofree bool *regions = region ? select_regions(reader->names, region) : NULL;
    limits.regions = regions;

    Output *output = output_open(output_path, &error);
    cli_check(error);
    if (trace_view_write(reader, &limits, chosen, has_full_names, output_stream(output), &error)) {
        output_commit(output, &error);
    } else {
        output_discard(output);
        g_prefix_error(&error, "cannot read all of %s: ", path);
    }
    fclose(stream);
    cli_check(error);
    return 0;
}

const Command trace_command = {
    .name = "trace",
    .operands = "[FILE]",
    .summary = "Replay the calls and allocations of a run in order",
    .details = "A run with --trace=calls,heap writes trace.NAME beside each profile NAME. FILE is "
               "either.\n"
               "The clock counts the instructions of all threads; a duration, those of the call's "
               "own stack.\n"
               "The chrome format is for Perfetto and speedscope, which show an instruction as a "
               "microsecond.",
    .examples = "  vgprof run --trace=calls,heap -o app.out -- ./app\n"
                "  vgprof trace --region=main --depth=3 app.out\n"
                "  vgprof trace --format=chrome --min-duration=1000 -o app.json app.out\n",
    .run = run_trace,
};
