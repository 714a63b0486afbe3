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
static bool check_same_run(const Profile *names, const char *trace_path, const char *profile_path,
                           GError **error)
{
    g_autoptr(Profile) profile =
        strcmp(trace_path, profile_path) == 0 ? NULL : formats_open_profile(profile_path, NULL);
    const ProfileProcess *traced = &names->processes.at[1];
    for (uint32_t id = 1; profile && id < profile->processes.count; id++)
        if (profile->processes.at[id].pid == traced->pid &&
            strcmp(profile->processes.at[id].command, traced->command) == 0)
            return true;
    return !profile ||
           profile_refuse(
               error, "%s is from another run than %s; to replay it anyway, name the trace itself",
               trace_path, profile_path);
}

typedef struct {
    const char *named; /* the trace, or its profile */
    const char *path;  /* of the trace */
    const char *output_path;
    const char *region;
    TraceLimits limits;
    TraceFormat format;
    bool has_full_names;
} Replay;

static bool replay_stream(const Replay *replay, FILE *stream, GError **error)
{
    g_autoptr(TraceReader) reader = trace_reader_new(stream, error);
    if (!reader) {
        g_prefix_error(error, "cannot read %s: ", replay->path);
        return false;
    }
    if (!check_same_run(reader->names, replay->path, replay->named, error))
        return false;
    g_autofree bool *regions =
        replay->region ? pattern_select(reader->names, PATTERN_FUNCTION, replay->region) : NULL;
    if (replay->region && !regions)
        return profile_refuse(error, "no function or region of the trace matches '%s'",
                              replay->region);
    TraceLimits limits = replay->limits;
    limits.regions = regions;

    Output *output = output_open(replay->output_path, error);
    if (!output)
        return false;
    if (trace_view_write(reader, &limits, replay->format, replay->has_full_names,
                         output_stream(output), error))
        return output_commit(output, error);
    output_discard(output);
    g_prefix_error(error, "cannot read all of %s: ", replay->path);
    return false;
}

static bool replay_file(const Replay *replay, GError **error)
{
    if (replay->output_path && (output_is_same_file(replay->output_path, replay->path) ||
                                output_is_same_file(replay->output_path, replay->named)))
        return profile_refuse(error, "%s is a file to be read; name another with -o",
                              replay->output_path);
    FILE *stream = fopen(replay->path, "rb");
    if (!stream)
        return profile_refuse(error, "cannot read %s: %s", replay->path, g_strerror(errno));
    const bool is_sound = replay_stream(replay, stream, error);
    fclose(stream);
    return is_sound;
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
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) named = cli_parse_options(&trace_command, arguments, options, NULL, &error);
    if (named[0] && named[1])
        profile_refuse(&error, "name one trace, or the profile that it was written with");
    const TraceFormat chosen =
        format ? cli_choose("format", format, formats, &error) : TRACE_AS_TEXT;
    const TraceLimits limits = {
        .depth = depth ? cli_parse_amount("--depth", depth, &error) : UINT64_MAX,
        .least_duration = least ? cli_parse_amount("--min-duration", least, &error) : 0};

    g_auto(GStrv) operands = error ? NULL : input_choose_files(named, &error);
    if (!operands)
        return cli_report(error);
    g_autofree char *path = choose_trace(operands[0]);
    const Replay replay = {operands[0], path, output_path, region, limits, chosen, has_full_names};
    return replay_file(&replay, &error) ? 0 : cli_report(error);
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
