#include "config.h"

#include <glib/gstdio.h>
#include <string.h>

#include "cli/serve.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "formats/callgrind_write.h"
#include "formats/output.h"
#include "formats/trace_file.h"
#include "profile/filter.h"
#include "symbolizer/symbolizer.h"

typedef struct {
    const char *output;
    bool separates_threads;
    CallgrindOptions format;
    SymbolizerSetup setup;
} Settings;

/* Each file takes a pass over the whole profile. Callgrind itself stops at 500 threads. */
enum { MOST_THREAD_FILES = 1000 };

static bool should_separate(Profile *profile, const Settings *settings)
{
    const uint32_t threads = profile->threads.count - 1;
    if (settings->separates_threads && threads > MOST_THREAD_FILES)
        profile_add_note(profile,
                         "There are more than %d threads, so they are all in this file: choose one "
                         "with --thread.",
                         MOST_THREAD_FILES);
    return settings->separates_threads && threads && threads <= MOST_THREAD_FILES;
}

/* Callgrind's names: PATH-01, PATH-02 and so on. */
static bool write_threads(const Profile *profile, CallgrindOptions format, const char *path,
                          GError **error)
{
    for (uint32_t id = 1; id < profile->threads.count; id++) {
        g_auto(Filter) filter = {0};
        filter_get_marks(&filter, profile, PATTERN_THREAD, FILTER_FOCUS)[id] = true;
        g_autoptr(Profile) part = filter_apply(profile, &filter, NULL);
        format.thread = profile->threads.at[id].number;
        g_autofree char *name = g_strdup_printf("%s-%02u", path, format.thread);
        if (!callgrind_write_file(part, &format, name, error))
            return false;
    }
    return true;
}

static void print_summary(Profile *profile, const char *path, const char *suffix)
{
    g_auto(View) view = view_make(profile, path, true);
    summary_print_totals(&view, stdout);
    view_print_notes(&view, stdout);
    terminal_print(stdout, TERMINAL_PLAIN, "Profile: %s%s", path, suffix);
}

/* Also writes the trace, if the run has one and the profile is a file that it can lie beside. */
static Profile *make_profile(const SymbolizerSetup *setup, const RawRecord *raw, const char *path,
                             char **trace_path, GError **error)
{
    if (!(raw->process->flags & RECORD_TRACED))
        return symbolizer_make_profile(setup, raw, NULL);
    if (strcmp(path, "-") == 0 ||
        (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        cli_warn("no trace is written, since the profile does not go to a regular file");
        return symbolizer_make_profile(setup, raw, NULL);
    }
    *trace_path = trace_file_name(path);
    Output *output = output_open(*trace_path, error);
    if (!output)
        return NULL;
    g_autoptr(Profile) profile = symbolizer_make_profile(setup, raw, output_stream(output));
    return output_commit(output, error) ? g_steal_pointer(&profile) : NULL;
}

static bool symbolize(const char *raw_path, const Settings *settings, bool sums_up, GError **error)
{
    g_autoptr(RawRecord) raw = raw_open(raw_path, error);
    if (!raw) {
        g_prefix_error(error, "cannot read %s: ", raw_path);
        return false;
    }
    const char *path = settings->output ? settings->output : raw->output;
    if (!path)
        return profile_refuse(error, "%s names no profile: give one with -o", raw_path);
    if (output_is_same_file(path, raw_path))
        return profile_refuse(error, "the profile cannot take the place of its raw record, %s",
                              raw_path);

    g_autofree char *trace_path = NULL;
    g_autoptr(Profile) profile = make_profile(&settings->setup, raw, path, &trace_path, error);
    if (!profile)
        return false;
    const bool separates = should_separate(profile, settings);
    if (separates ? !write_threads(profile, settings->format, path, error)
                  : !callgrind_write_file(profile, &settings->format, path, error))
        return false;
    g_unlink(raw_path);
    if (sums_up && strcmp(path, "-") != 0)
        print_summary(g_steal_pointer(&profile), path, separates ? "-*" : "");
    if (sums_up && trace_path)
        terminal_print(stdout, TERMINAL_PLAIN, "Trace: %s", trace_path);
    return true;
}

static bool symbolize_or_complain(const char *raw_path, bool sums_up, void *settings)
{
    g_autoptr(GError) error = NULL;
    if (!symbolize(raw_path, settings, sums_up, &error))
        terminal_print(stderr, TERMINAL_PLAIN, "vgprof: %s", error->message);
    return !error;
}

static bool is_chosen(const char *answer, const char *wanted)
{
    static const char *const answers[] = {"no", "yes", NULL};
    return answer && strcmp(answers[cli_choose("answer", answer, answers)], wanted) == 0;
}

static int run_symbolize(char **arguments)
{
    g_autofree char *output = NULL;
    g_autofree char *separate_threads = NULL;
    g_autofree char *compress_strings = NULL;
    g_autofree char *compress_positions = NULL;
    g_autofree char *context_limit = NULL;
    gboolean serves = FALSE;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write the profile here, not where the run asked", "FILE"},
        VIEW_TEXT_OPTION("separate-threads", separate_threads, "Write a file for each thread",
                         "no|yes"),
        VIEW_TEXT_OPTION("compress-strings", compress_strings, "Spell each name only once",
                         "yes|no"),
        VIEW_TEXT_OPTION("compress-pos", compress_positions, "Write relative line numbers",
                         "yes|no"),
        VIEW_TEXT_OPTION("max-contexts", context_limit,
                         "Past so many, keep only the end of each stack (default: 40 million)",
                         "N"),
        {"serve", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &serves, NULL, NULL},
        {0},
    };
    g_auto(GStrv) records = cli_parse_options(&symbolize_command, arguments, options, NULL);
    if (!records[0] && !serves)
        cli_fail("name a raw record");
    if (output && (serves || records[1]))
        cli_fail("-o names one profile, so give one raw record");
    Settings settings = {
        .output = output,
        .separates_threads = is_chosen(separate_threads, "yes"),
        .format = {.repeat_names = is_chosen(compress_strings, "no"),
                   .absolute_lines = is_chosen(compress_positions, "no")},
        .setup = {objects_new(), context_limit ? cli_parse_amount("--max-contexts", context_limit)
                                               : SYMBOLIZER_CONTEXT_LIMIT},
    };

    int status = 0;
    for (char **record = records; *record; record++)
        if (!symbolize_or_complain(*record, true, &settings))
            status = CLI_EXIT_BAD_INPUT;
    if (serves)
        serve(symbolize_or_complain, &settings);
    objects_free(settings.setup.cache);
    return status;
}

const Command symbolize_command = {
    .name = "symbolize",
    .operands = "[-o FILE] RAW...",
    .summary = "Turn a raw record that a run left behind into a profile",
    .details =
        "The collector runs this command by itself. If that fails, as on a full disk, it keeps\n"
        "the raw record, and you can try again while the program and its libraries are\n"
        "unchanged. A raw record is removed once its profile is written.",
    .examples = "  vgprof symbolize -o /data/app.profile RAW\n",
    .run = run_symbolize,
};
