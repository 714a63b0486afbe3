#include "config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "cli/launch.h"
#include "cli/progress.h"
#include "cli/run_files.h"
#include "cli/summary.h"
#include "formats/open.h"
#include "profile/addresses.h"

typedef struct {
    const char *pattern; /* of the output file */
    bool is_quiet;
    bool keeps_wrappers;
    GPtrArray *options; /* for Valgrind; not owned */
    char **program;
} Request;

static bool take_value(const char *word, const char *prefix, const char **value)
{
    if (!g_str_has_prefix(word, prefix))
        return false;
    *value = word + strlen(prefix);
    return true;
}

/* GOption cannot do this: it would take the program's options, and refuse Valgrind's. */
static void parse_request(Request *request, char **word)
{
    void *unused = NULL;
    const GOptionEntry help[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &unused, "The profile (default: vgprof.out.%p)",
         "FILE"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &unused, "Print no summary", NULL},
        {"keep-wrappers", 0, 0, G_OPTION_ARG_NONE, &unused,
         "Let allocation wrappers be sites in the summary", NULL},
        G_OPTION_ENTRY_NULL,
    };
    for (; *word && **word == '-' && strcmp(*word, "--") != 0; word++) {
        if (strcmp(*word, "-h") == 0 || strcmp(*word, "--help") == 0) {
            cli_show_help(&run_command, help);
        } else if (strcmp(*word, "--help-collector") == 0) {
            exit(launch_pass_on(launch_collector((char *[]){"--help", NULL}).status));
        } else if (strcmp(*word, "-q") == 0 || strcmp(*word, "--quiet") == 0) {
            request->is_quiet = true;
        } else if (strcmp(*word, "--keep-wrappers") == 0) {
            request->keeps_wrappers = true;
        } else if (strcmp(*word, "-o") == 0 || strcmp(*word, "--output") == 0) {
            request->pattern = word[1] && strcmp(word[1], "--") != 0 ? *++word : "";
        } else if (!take_value(*word, "--output=", &request->pattern) &&
                   !take_value(*word, "-o", &request->pattern) &&
                   !take_value(*word, "--vgprof-out-file=", &request->pattern) &&
                   !take_value(*word, "--callgrind-out-file=", &request->pattern)) {
            g_ptr_array_add(request->options, *word);
        }
    }
    request->program = *word && strcmp(*word, "--") == 0 ? word + 1 : word;
    if (!*request->pattern || strcmp(request->pattern, "-") == 0)
        cli_fail("-o needs the name of a file");
    if (!request->program[0])
        cli_fail("no program to run; try 'vgprof run -- ./app'");
}

static void suggest_options(const Request *request)
{
    g_auto(GStrv) known = request->options->len ? launch_list_options() : NULL;
    for (guint index = 0; index < request->options->len; index++) {
        const char *word = request->options->pdata[index];
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        const char *nearest = cli_find_nearest(name, (const char *const *)known);
        if (nearest && !g_strv_contains((const char *const *)known, name))
            cli_warn("unknown option '%s'; did you mean '%s'?", name, nearest);
    }
}

static void print_summary(const Request *request, const GPtrArray *files)
{
    g_autoptr(GError) error = NULL;
    Progress *progress = progress_begin("reading the profile");
    Profile *profile = formats_open_profiles((const char *const *)files->pdata, &error);
    progress_end(progress);
    if (error)
        cli_warn("%s", error->message);
    if (!profile)
        return;
    addresses_forget(profile);
    if (request->keeps_wrappers)
        stacks_keep_wrappers(profile);
    g_autofree char *name = input_name_files((char **)files->pdata);
    g_auto(View) view = view_make(profile, name, false);
    fputc('\n', stderr);
    summary_print(&view, stderr);
    fputc('\n', stderr);
    g_autofree char *folder = g_path_get_dirname(files->pdata[0]);
    if (files->len == 1)
        terminal_wrap(
            stderr, TERMINAL_FAINT,
            "For more, give the profile to 'vgprof report', 'vgprof heap' or KCachegrind.");
    else
        terminal_wrap(stderr, TERMINAL_FAINT,
                      "For more, give the folder '%s' to 'vgprof report' or 'vgprof heap'.",
                      folder);
}

static int run_program(char **arguments)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    Request request = {.pattern = "vgprof.out.%p", .options = words};
    parse_request(&request, arguments);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *output = g_strconcat("--vgprof-out-file=", request.pattern, NULL);
    g_strv_builder_add(builder, "--trace-children=yes"); /* a later option overrides it */
    for (guint index = 0; index < words->len; index++)
        g_strv_builder_add(builder, words->pdata[index]);
    g_strv_builder_add_many(builder, output, "--", NULL);
    g_strv_builder_addv(builder, (const char **)request.program);
    g_auto(GStrv) command = g_strv_builder_end(builder);

    g_autoptr(GHashTable) before = run_files_stamp(request.pattern);
    const Launched launched = launch_collector(command);
    g_autoptr(GPtrArray) files = run_files_list(request.pattern, before, launched.pid);
    if (files->len && !request.is_quiet)
        print_summary(&request, files);
    if (files->len || run_files_is_stream(request.pattern))
        return launch_pass_on(launched.status);

    /* Valgrind gives 1 for a bad option, and the program's status if only the profile failed. */
    suggest_options(&request);
    cli_warn("no profile was written");
    const bool looks_ordinary = WIFEXITED(launched.status) && WEXITSTATUS(launched.status) <= 1;
    return looks_ordinary ? CLI_EXIT_BAD_INPUT : launch_pass_on(launched.status);
}

const Command run_command = {
    .name = "run",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .summary = "Profile a program and show where its instructions and memory go",
    .details = "The summary goes to stderr, and the exit status is the program's. In FILE, %p is\n"
               "the process id and %q{NAME} an environment variable.\n"
               "\n"
               "The programs that PROGRAM starts are profiled too, each in a file of its own.\n"
               "\n"
               "Other options go to Valgrind and the collector, such as --access=yes,\n"
               "--alloc-fn=NAME and --trace-children=no. 'vgprof run --help-collector' lists them.",
    .examples = "  vgprof run -- ./app input.txt\n"
                "  vgprof run -o before.vgprof --access=yes -- ./app\n"
                "  vgprof run -o profiles/%p -- make -j2 check",
    .run = run_program,
};
