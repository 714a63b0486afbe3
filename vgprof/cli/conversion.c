#include "config.h"

#include "cli/conversion.h"

#include <glib/gstdio.h>
#include <string.h>

#include "cli/summary.h"
#include "cli/terminal.h"
#include "formats/output.h"
#include "formats/trace_file.h"
#include "profile/filter.h"

/* Each file takes a pass over the whole profile. Callgrind itself stops at 500 threads. */
enum { MOST_THREAD_FILES = 1000 };

static bool should_separate(Profile *profile, const ConversionSettings *settings)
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

/* ---- The trace, which gives way to the profile ---- */

typedef struct {
    char *path;
    Output *output; /* NULL unless it is being written */
} Trace;

static void clear_trace(Trace *trace)
{
    g_clear_pointer(&trace->output, output_discard);
    g_clear_pointer(&trace->path, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, clear_trace)

static void give_up_trace(Trace *trace, const char *cause)
{
    cli_warn("no trace is written: %s", cause);
    clear_trace(trace);
}

static Trace open_trace(const char *profile_path, bool lacks_events)
{
    Trace trace = {.path = trace_file_name(profile_path)};
    g_autoptr(GError) error = NULL;
    if (strcmp(profile_path, "-") == 0 || (g_file_test(profile_path, G_FILE_TEST_EXISTS) &&
                                           !g_file_test(profile_path, G_FILE_TEST_IS_REGULAR)))
        give_up_trace(&trace, "the profile does not go to a regular file");
    else if (lacks_events)
        give_up_trace(&trace, "no disk had room for its events");
    else
        trace.output = output_open(trace.path, &error);
    if (error)
        give_up_trace(&trace, error->message);
    return trace;
}

static void commit_trace(Trace *trace)
{
    g_autoptr(GError) error = NULL;
    if (trace->output && !output_commit(g_steal_pointer(&trace->output), &error))
        give_up_trace(trace, error->message);
}

/* ---- The whole ---- */

static bool is_full_disk(const GError *error)
{
    return g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
}

static bool write_profile(const Profile *profile, const ConversionSettings *settings,
                          bool separates, const char *path, GError **error)
{
    return separates ? write_threads(profile, settings->format, path, error)
                     : callgrind_write_file(profile, &settings->format, path, error);
}

static void add_notes(Profile *profile, const char *lines)
{
    g_auto(GStrv) notes = g_strsplit(lines ? lines : "", "\n", 0);
    for (char **note = notes; *note && **note; note++)
        profile_add_note(profile, "%s", *note);
}

static bool convert(const ConversionSettings *settings, const char *raw_path,
                    const ConversionTarget *target, GError **error)
{
    g_autoptr(RawRecord) raw = raw_open(raw_path, error);
    if (!raw) {
        g_prefix_error(error, "cannot read %s: ", raw_path);
        return false;
    }
    const char *path = target->path ? target->path : raw->output;
    if (!path)
        return profile_refuse(error, "%s names no profile: give one with -o", raw_path);
    if (output_is_same_file(path, raw_path))
        return profile_refuse(error, "the profile cannot take the place of its raw record, %s",
                              raw_path);

    g_auto(Trace) trace = {0};
    if (raw->process->flags & RECORD_TRACED)
        trace = open_trace(path, target->lacks_events);
    g_autoptr(Profile) profile = symbolizer_make_profile(
        &settings->setup, raw, trace.output ? output_stream(trace.output) : NULL);
    add_notes(profile, target->notes);
    const bool separates = should_separate(profile, settings);
    bool is_written = write_profile(profile, settings, separates, path, error);
    if (is_full_disk(*error) && trace.output) {
        g_clear_error(error);
        give_up_trace(&trace, "the disk has no room for it beside the profile");
        is_written = write_profile(profile, settings, separates, path, error);
    }
    if (!is_written)
        return false;
    g_unlink(raw_path);
    commit_trace(&trace);
    if (target->wants_summary && strcmp(path, "-") != 0)
        print_summary(g_steal_pointer(&profile), path, separates ? "-*" : "");
    if (target->wants_summary && trace.path)
        terminal_print(stdout, TERMINAL_PLAIN, "Trace: %s", trace.path);
    return true;
}

bool conversion_run(const ConversionSettings *settings, const char *raw_path,
                    const ConversionTarget *target, bool *lacked_room)
{
    g_autoptr(GError) error = NULL;
    if (!convert(settings, raw_path, target, &error))
        cli_warn("%s", error->message);
    if (lacked_room)
        *lacked_room = is_full_disk(error);
    return !error;
}
