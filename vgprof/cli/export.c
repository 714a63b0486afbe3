#include "config.h"

#include <unistd.h>

#include "cli/input.h"
#include "formats/callgrind_write.h"
#include "formats/export.h"
#include "formats/flame_graph.h"
#include "formats/output.h"
#include "profile/caches.h"
#include "profile/derive.h"
#include "profile/stacks.h"

static bool write_callgrind(const Export *export, FILE *stream, GError **error)
{
    (void)error;
    if (export->profile->flat && export->profile->flat->arc_costs_unknown)
        cli_warn("the profile has no cost for each caller, so a function's cost is divided among "
                 "its callers by their calls");
    callgrind_write(export->profile, &(CallgrindOptions){0}, stream);
    return true;
}

typedef enum {
    TAKES_EVENT = 1 << 0,
    TAKES_BASELINE = 1 << 1,
    TAKES_THRESHOLD = 1 << 2,
    TAKES_TYPES = 1 << 3,
    TAKES_FLAT_PROFILE = 1 << 4,
    NOT_FOR_TERMINALS = 1 << 5,
    HOLDS_NO_NOTES = 1 << 6, /* so they go to stderr */
    TAKES_SOURCE = 1 << 7,
    TAKES_STACK_OPTIONS = TAKES_EVENT | TAKES_THRESHOLD | TAKES_TYPES,
} FormatFlag;

typedef struct {
    const char *name;
    const char *suffix; /* of an output file that implies the format */
    ExportWriter *write;
    unsigned flags;   /* FormatFlag */
    double threshold; /* the default, in percent */
} Format;

static const Format FORMATS[] = {
    {"folded", ".folded", folded_write, TAKES_STACK_OPTIONS | TAKES_BASELINE | HOLDS_NO_NOTES, 0},
    {"pprof", ".pb.gz", pprof_write, TAKES_EVENT | TAKES_THRESHOLD | NOT_FOR_TERMINALS, 0},
    {"speedscope", ".speedscope.json", speedscope_write, TAKES_STACK_OPTIONS | HOLDS_NO_NOTES, 0},
    {"massif", ".massif", massif_write, TAKES_THRESHOLD, 0.1},
    {"html", ".html", html_write,
     TAKES_STACK_OPTIONS | TAKES_BASELINE | TAKES_SOURCE | NOT_FOR_TERMINALS, 0},
    {"callgrind", ".callgrind", write_callgrind, TAKES_FLAT_PROFILE, 0},
};

typedef struct {
    char *format;
    char *output;
    char *event;
    char *baseline;
    char *threshold;
    gboolean types;
    gboolean source;
    char **source_directories;
} Options;

static void options_clear(Options *options)
{
    g_free(options->format);
    g_free(options->output);
    g_free(options->event);
    g_free(options->baseline);
    g_free(options->threshold);
    g_strfreev(options->source_directories);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const Format *choose_format(const Options *options, GError **error)
{
    const char *names[G_N_ELEMENTS(FORMATS) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        names[i] = FORMATS[i].name;
    if (options->format)
        return &FORMATS[cli_choose("format", options->format, names, error)];

    g_autofree char *output = g_ascii_strdown(options->output ? options->output : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_str_has_suffix(output, FORMATS[i].suffix))
            return &FORMATS[i];
    g_autofree char *all = g_strjoinv("|", (char **)names);
    profile_refuse(error, "export needs --format=%s", all);
    return FORMATS;
}

static void check_options(const Options *options, const Format *format, GError **error)
{
    const struct {
        const char *name;
        bool is_given;
        FormatFlag flag;
    } uses[] = {
        {"event", options->event != NULL, TAKES_EVENT},
        {"baseline", options->baseline != NULL, TAKES_BASELINE},
        {"threshold", options->threshold != NULL, TAKES_THRESHOLD},
        {"types", options->types, TAKES_TYPES},
        {"source", options->source, TAKES_SOURCE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (uses[i].is_given && !(format->flags & uses[i].flag))
            profile_refuse(error, "--%s does not apply to the %s format", uses[i].name,
                           format->name);
    if (options->source_directories && !options->source)
        profile_refuse(error, "--source-dir needs --source, which puts source text in the page");
}

/* An export holds less than its profile, so it must not take its place. */
static void check_not_replaced(const char *input, const char *output, GError **error)
{
    if (input && output && g_file_test(output, G_FILE_TEST_IS_REGULAR) &&
        output_is_same_file(input, output))
        profile_refuse(error, "%s is a profile to be read; name another file with -o", output);
}

/* Reads the profile and, if there is one, the baseline. */
static bool load_profiles(Profile *profiles[STACK_SIDES], const Input *input, char *const *files,
                          char *baseline, const Format *format, GError **error)
{
    g_autofree char *name = input_name_files(files);
    char *const names[STACK_SIDES] = {name, baseline};
    const size_t count = baseline ? STACK_SIDES : 1;
    for (size_t side = 0; side < count; side++) {
        profiles[side] =
            input_read(side == STACK_AFTER ? files : (char *[]){baseline, NULL}, error);
        if (!profiles[side])
            return false;
        if (!(format->flags & TAKES_FLAT_PROFILE) &&
            !stacks_require(profiles[side], "every format but callgrind", error)) {
            g_prefix_error(error, "%s: ", names[side]);
            return false;
        }
    }
    if (baseline && !profile_counts_alike(profiles[STACK_AFTER], profiles[STACK_BEFORE]))
        profile_add_note(profiles[STACK_AFTER], "%s", profile_unlike_counts_note);
    if (baseline && !caches_are_alike(profiles[STACK_AFTER], profiles[STACK_BEFORE]))
        profile_add_note(profiles[STACK_AFTER], "%s", caches_unlike_note);
    return input_filter(input, profiles, names, count, NULL, error);
}

static bool check_event(const Profile *profile, const char *name, const char *role, GError **error)
{
    if (!profile || profile->flat || export_knows_name(profile, name))
        return true;
    const int event = profile_find_event(profile, name);
    if (event < 0)
        return profile_refuse(error, "the %s has no %s", role, name);
    if (profile_is_code_event(profile, event))
        return profile_refuse(
            error, "%s is unknown in the %s, which is a sum of profiles of which some lack it",
            name, role);
    const bool knows_c_heap = !(profile->events[event].unknown_heaps >> PROFILE_HEAP_C & 1);
    return profile_refuse(error, "%s is unknown in the %s; %s", name, role,
                          knows_c_heap ? "--heap=C exports what is known"
                                       : "'vgprof heap' says why");
}

static bool write_stream(const Export *export, const Format *format, FILE *stream, GError **error)
{
    if (format->flags & NOT_FOR_TERMINALS && isatty(fileno(stream)))
        return profile_refuse(
            error, "the %s format is not for a terminal: name a file with -o, or use a pipe",
            format->name);
    /* Folded stacks can run to gigabytes, and the usual buffer is a system call for every few. */
    static char buffer[1 << 18];
    setvbuf(stream, buffer, _IOFBF, sizeof buffer);
    return format->write(export, stream, error);
}

static bool write_export(const Export *export, const Format *format, const char *path,
                         GError **error)
{
    Output *output = output_open(path, error);
    if (!output)
        return false;
    if (!write_stream(export, format, output_stream(output), error)) {
        output_discard(output);
        return false;
    }
    if (!output_commit(output, error))
        return false;

    if (format->flags & HOLDS_NO_NOTES && !ferror(stdout)) {
        g_auto(GStrv) notes = profile_list_notes(export->profile);
        for (char **note = notes; *note; note++)
            cli_warn("%s", *note);
    }
    return true;
}

static int run_export(char **arguments)
{
    g_auto(Options) options = {0};
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &options.format,
         "folded, pprof, speedscope, massif, callgrind or html", "FORMAT"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.output,
         "Write to OUT, not to the standard output", "OUT"},
        {"event", 0, 0, G_OPTION_ARG_FILENAME, &options.event,
         "What to write or show first (default: CEst or Ir)", "EVENT"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &options.baseline,
         "Show what changed since the profile OLD (html, folded)", "OLD"},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &options.threshold,
         "Sum up the stacks below this share of the total", "PERCENT"},
        {"types", 0, 0, G_OPTION_ARG_NONE, &options.types,
         "End each heap stack in its type (folded, speedscope)", NULL},
        {"source", 0, 0, G_OPTION_ARG_NONE, &options.source,
         "Put the text of the lines with costs in the page (html)", NULL},
        {"source-dir", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.source_directories,
         "Look here for source files that have moved", "DIR"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Input) input = {0};
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands =
        input_parse_options(&input, &export_command, arguments, entries, &error);
    const Format *format = choose_format(&options, &error);
    check_options(&options, format, &error);
    input.keeps_addresses = strcmp(format->name, "callgrind") == 0;
    const double percent = options.threshold
                               ? cli_parse_percent("--threshold", options.threshold, &error)
                               : format->threshold;
    g_auto(GStrv) files = error ? NULL : input_choose_files(operands, &error);
    if (!files)
        return cli_report(error);
    check_not_replaced(options.baseline, options.output, &error);
    for (char **file = files; *file; file++)
        check_not_replaced(*file, options.output, &error);
    if (error)
        return cli_report(error);

    Profile *profiles[STACK_SIDES] = {NULL};
    const bool is_loaded = load_profiles(profiles, &input, files, options.baseline, format, &error);
    g_autoptr(Profile) profile = profiles[STACK_AFTER];
    g_autoptr(Profile) baseline = profiles[STACK_BEFORE];
    if (!is_loaded)
        return cli_report(error);
    uint32_t event = input_selects_blocks(&input) && format->flags & TAKES_EVENT
                         ? PROFILE_TOT_B
                         : derive_find_main_event(profile);
    if (baseline && event == derive_find_main_event(profile) &&
        derive_find_main_event(baseline) == PROFILE_IR)
        event = PROFILE_IR;
    if (options.event && !cli_choose_event(profile, options.event, &event, &error))
        return cli_report(error);
    const SourceSearch sources = source_search_make(options.source_directories, files[0]);
    const Export export = {
        .profile = profile,
        .baseline = baseline,
        .event = event,
        .threshold = percent / 100,
        .type_frames = options.types,
        .sources = options.source ? &sources : NULL,
    };
    const char *name = profile->events[event].name;
    return check_event(profile, name, "profile", &error) &&
                   check_event(baseline, name, "baseline", &error) &&
                   write_export(&export, format, options.output, &error)
               ? 0
               : cli_report(error);
}

const Command export_command = {
    .name = "export",
    .operands = "[FILE...]",
    .summary = "Write a page to share, or the format of another viewer",
    .details = "Formats:\n"
               "  html        one offline page: flame graphs, tables and the heap over time\n"
               "  folded      a line for each stack, for flamegraph.pl and its kin\n"
               "  pprof       all events, with types as labels, for `go tool pprof`\n"
               "  speedscope  one event, for speedscope\n"
               "  massif      the heap over time and at its peak, for ms_print\n"
               "  callgrind   a profile again, after the filters, for KCachegrind\n"
               "Without --format, the suffix of OUT decides.",
    .examples = "  vgprof export -o profile.html --source\n"
                "  vgprof export -o change.html --baseline=old.out new.out\n"
                "  vgprof export --format=folded --event=totB | flamegraph.pl > heap.svg\n"
                "  vgprof export --format=massif -o massif.out && ms_print massif.out",
    .run = run_export,
};
