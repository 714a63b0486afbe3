#include "config.h"

#include <string.h>
#include <unistd.h>

#include "cli/conversion.h"
#include "cli/serve.h"
#include "cli/view.h"

static bool is_chosen(const char *answer, const char *wanted, GError **error)
{
    static const char *const answers[] = {"no", "yes", NULL};
    return answer && strcmp(answers[cli_choose("answer", answer, answers, error)], wanted) == 0;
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
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) records = cli_parse_options(&symbolize_command, arguments, options, NULL, &error);
    cli_check(error);
    if (serves) {
        serve(STDIN_FILENO);
        return 0;
    }
    if (!records[0])
        cli_fail("name a raw record");
    if (output && records[1])
        cli_fail("-o names one profile, so give one raw record");
    const ConversionSettings settings = {
        .separates_threads = is_chosen(separate_threads, "yes", &error),
        .format = {.repeat_names = is_chosen(compress_strings, "no", &error),
                   .absolute_lines = is_chosen(compress_positions, "no", &error)},
        .setup = {objects_new(), context_limit
                                     ? cli_parse_amount("--max-contexts", context_limit, &error)
                                     : SYMBOLIZER_CONTEXT_LIMIT},
    };
    cli_check(error);

    ConversionTarget target = {.path = output, .dump.wants_summary = true};
    int status = 0;
    for (char **record = records; *record; record++)
        if (!conversion_run(&settings, *record, &target, NULL))
            status = CLI_EXIT_BAD_INPUT;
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
