#include "config.h"

#include "cli/conversion.h"

#include <glib/gstdio.h>
#include <string.h>

#include "cli/callgrind_log.h"
#include "cli/reshape.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "formats/output.h"
#include "formats/trace_file.h"
#include "profile/filter.h"
#include "symbolizer/raw_open.h"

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

static bool write_part(const Profile *profile, const ConversionSettings *settings,
                       CallgrindOptions format, const char *path, bool appends, GError **error)
{
    g_autoptr(Profile) reshaped =
        reshape_calls(profile, settings->reshaping, format.is_as_callgrind);
    format.reshaped = reshaped;
    return appends ? callgrind_append_to_file(profile, &format, path, error)
                   : callgrind_write_file(profile, &format, path, error);
}

/* Callgrind writes a file even for a thread that has counted nothing. */
static void add_idle_threads(Profile *profile, const RawRecord *raw)
{
    for (uint32_t id = 1; id < raw->threads.count; id++) {
        const RawThread *thread = &raw->threads.at[id];
        table_intern(&profile->threads.any,
                     &(ProfileThread){1, thread->record->number,
                                      profile_intern_text(profile, thread->name),
                                      thread->record->kernel_id});
    }
}

/* Callgrind's names: PATH-01, PATH-02 and so on. */
static bool write_threads(const Profile *profile, const ConversionSettings *settings,
                          CallgrindOptions format, const ConversionTarget *target, GError **error)
{
    const uint32_t asking = format.is_as_callgrind ? target->dump.asking_thread : 0;
    bool appends = target->appends;
    for (uint32_t id = 1; id < profile->threads.count; id++) {
        g_auto(Filter) filter = {0};
        filter_get_marks(&filter, profile, PATTERN_THREAD, FILTER_FOCUS)[id] = true;
        g_autoptr(Profile) part = filter_apply(profile, &filter, NULL);
        format.thread = profile->threads.at[id].number;
        if (asking && asking != format.thread && !profile_sum_costs(part).of[PROFILE_IR])
            continue;
        g_autofree char *name = settings->combines_dumps
                                    ? g_strdup(target->path)
                                    : g_strdup_printf("%s-%02u", target->path, format.thread);
        if (!write_part(part, settings, format, name, appends, error))
            return false;
        appends = settings->combines_dumps;
    }
    return true;
}

static void print_summary(Profile *profile, const char *path, const char *suffix)
{
    g_auto(View) view = view_make(profile, path, true);
    summary_print_totals(&view, false, stdout);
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
                          bool separates, const ConversionTarget *target, GError **error)
{
    CallgrindOptions format = settings->format;
    format.first_block = target->dump.first_block;
    format.last_block = target->dump.last_block;
    return separates ? write_threads(profile, settings, format, target, error)
                     : write_part(profile, settings, format, target->path, target->appends, error);
}

static void describe_time(Profile *profile, ServeTimeUnit unit)
{
    static const char *const descriptions[] = {[SERVE_MSEC] = "sysTime (elapsed ms)",
                                               [SERVE_USEC] = "sysTime (elapsed us)",
                                               [SERVE_NSEC] = "sysTime (elapsed ns)"};
    const int event = profile_find_event(profile, "sysTime");
    if (event >= 0 && unit && unit < G_N_ELEMENTS(descriptions))
        profile->events[event].description = descriptions[unit];
    const int processor_event = profile_find_event(profile, "sysCpuTime");
    if (processor_event >= 0)
        profile->events[processor_event].description = "sysCpuTime (system cpu ns)";
}

static void add_notes(Profile *profile, const char *lines)
{
    g_auto(GStrv) notes = g_strsplit(lines ? lines : "", "\n", 0);
    for (char **note = notes; *note && **note; note++)
        profile_add_note(profile, "%s", *note);
}

static bool convert(const ConversionSettings *settings, const char *raw_path,
                    ConversionTarget *target, GError **error)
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
    describe_time(profile, settings->time_unit);
    if (settings->format.is_as_callgrind)
        add_idle_threads(profile, raw);
    ConversionTarget named = *target;
    named.path = path;
    const bool separates = should_separate(profile, settings);
    bool is_written = write_profile(profile, settings, separates, &named, error);
    if (is_full_disk(*error) && trace.output) {
        g_clear_error(error);
        give_up_trace(&trace, "the disk has no room for it beside the profile");
        is_written = write_profile(profile, settings, separates, &named, error);
    }
    if (!is_written)
        return false;
    g_unlink(raw_path);
    commit_trace(&trace);
    callgrind_log_add(&target->totals, profile);
    if (!target->dump.wants_summary || strcmp(path, "-") == 0)
        return true;
    if (settings->format.is_as_callgrind)
        callgrind_log_print(&target->totals, profile, stdout);
    else
        print_summary(g_steal_pointer(&profile), path,
                      separates && !settings->combines_dumps ? "-*" : "");
    if (trace.path)
        terminal_print(stdout, TERMINAL_PLAIN, "Trace: %s", trace.path);
    return true;
}

bool conversion_run(const ConversionSettings *settings, const char *raw_path,
                    ConversionTarget *target, bool *lacked_room)
{
    g_autoptr(GError) error = NULL;
    if (!convert(settings, raw_path, target, &error))
        cli_warn("%s", error->message);
    if (lacked_room)
        *lacked_room = is_full_disk(error);
    return !error;
}
