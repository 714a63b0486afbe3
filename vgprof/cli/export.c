#include "config.h"

#include <string.h>
#include <unistd.h>

#include "cli/input.h"
#include "formats/export.h"
#include "formats/output.h"

typedef enum {
    TAKES_EVENT = 1 << 0,
    TAKES_BASELINE = 1 << 1,
    TAKES_THRESHOLD = 1 << 2,
    TAKES_TYPES = 1 << 3,
    TAKES_FLAT_PROFILE = 1 << 4,
    NOT_FOR_TERMINALS = 1 << 5,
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
    {"folded", ".folded", folded_write, TAKES_STACK_OPTIONS | TAKES_BASELINE, 0},
    {"pprof", ".pb.gz", pprof_write, TAKES_EVENT | NOT_FOR_TERMINALS, 0},
    {"speedscope", ".speedscope.json", speedscope_write, TAKES_STACK_OPTIONS, 0},
    {"massif", ".massif", massif_write, TAKES_EVENT | TAKES_THRESHOLD, 0.1},
};

typedef struct {
    char *format;
    char *output;
    char *event;
    char *baseline;
    char *threshold;
    gboolean types;
} Options;

static void options_clear(Options *options)
{
    g_free(options->format);
    g_free(options->output);
    g_free(options->event);
    g_free(options->baseline);
    g_free(options->threshold);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const Format *choose_format(const Options *options)
{
    const char *names[G_N_ELEMENTS(FORMATS) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        names[i] = FORMATS[i].name;
    if (options->format)
        return &FORMATS[cli_choose("format", options->format, names)];

    g_autofree char *output = g_ascii_strdown(options->output ? options->output : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_str_has_suffix(output, FORMATS[i].suffix))
            return &FORMATS[i];
    cli_fail("export needs --format=%s", g_strjoinv("|", (char **)names));
}

static void check_options(const Options *options, const Format *format)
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
    };
    for (size_t i = 0; i < G_N_ELEMENTS(uses); i++)
        if (uses[i].is_given && !(format->flags & uses[i].flag))
            cli_fail("--%s does not apply to the %s format", uses[i].name, format->name);
}

static double parse_threshold(const char *text)
{
    char *end = NULL;
    const double percent = g_ascii_strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !(percent >= 0 && percent <= 100))
        cli_fail("--threshold needs a percentage from 0 to 100, not '%s'", text);
    return percent;
}

static Profile *load(const Input *input, char *const *files, const Format *format)
{
    Profile *profile = input_load(input, files);
    if (profile->flat && !(format->flags & TAKES_FLAT_PROFILE))
        cli_fail("%s has no stacks, only callers and callees, and the %s format needs them; "
                 "--format=callgrind does not",
                 files[0] ? files[0] : "the profile", format->name);
    return profile;
}

static ProfileEventId choose_event(const Profile *profile, const char *name)
{
    const int event = profile_find_event(profile, name);
    if (event >= 0)
        return (ProfileEventId)event;
    const char *names[PROFILE_EVENT_LIMIT + 1] = {NULL};
    for (uint32_t i = 0, count = 0; i < profile->event_count; i++)
        if (profile->events[i].is_present)
            names[count++] = profile->events[i].name;
    cli_fail_unknown("event", name, names);
}

static void check_event(const Profile *profile, ProfileEventId event, const char *role)
{
    if (profile && !profile->flat && !export_knows_event(profile, event))
        cli_fail("%s was not measured for all of the %s's heap, so it cannot be exported",
                 profile->events[event].name, role);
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
         "The event to write, or to show first (default: Ir)", "EVENT"},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &options.threshold,
         "Sum up the stacks below this share of the total", "PERCENT"},
        {"types", 0, 0, G_OPTION_ARG_NONE, &options.types,
         "End each heap stack in its type (folded, speedscope)", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(Input) input = {0};
    g_auto(GStrv) files = input_parse_options(&input, &export_command, arguments, entries);
    const Format *format = choose_format(&options);
    check_options(&options, format);
    const double percent =
        options.threshold ? parse_threshold(options.threshold) : format->threshold;

    g_autoptr(Profile) profile = load(&input, files, format);
    g_autoptr(Profile) baseline =
        options.baseline ? load(&input, (char *[]){options.baseline, NULL}, format) : NULL;
    const Export export = {
        .profile = profile,
        .baseline = baseline,
        .event = options.event ? choose_event(profile, options.event) : PROFILE_IR,
        .threshold = percent / 100,
        .type_frames = options.types,
    };
    check_event(profile, export.event, "profile");
    check_event(baseline, export.event, "baseline");

    g_autoptr(GError) error = NULL;
    Output *output = output_open(options.output, &error);
    cli_check(error);
    if (format->flags & NOT_FOR_TERMINALS && isatty(fileno(output_stream(output))))
        cli_fail("the %s format is not for a terminal: name a file with -o, or use a pipe",
                 format->name);
    if (format->write(&export, output_stream(output), &error))
        output_commit(output, &error);
    else
        output_discard(output);
    cli_check(error);
    return 0;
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
    .examples = "  vgprof export -o profile.html\n"
                "  vgprof export -o change.html --baseline=old.out new.out\n"
                "  vgprof export --format=folded --event=totB | flamegraph.pl > heap.svg\n"
                "  vgprof export --format=massif -o massif.out && ms_print massif.out",
    .run = run_export,
};
