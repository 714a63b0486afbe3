#include "config.h"

#include <string.h>
#include <sys/wait.h>

#include "cli/cli.h"
#include "cli/launch.h"
#include "cli/shim.h"

/* Where execvp looks if there is no PATH. */
#define DEFAULT_PATH "/bin:/usr/bin"

/* GOption would take the command's options too, so it sees only the words before the command. */
static char **find_command(char **words)
{
    g_autoptr(GError) error = NULL;
    if (*words && strcmp(*words, "--") != 0 && **words == '-')
        g_strfreev(
            cli_parse_options(&as_callgrind_command, (char *[]){*words, NULL}, NULL, NULL, &error));
    cli_check(error);
    words += *words && strcmp(*words, "--") == 0;
    if (!*words)
        cli_fail("no command to run; try 'vgprof as-callgrind -- cargo bench'");
    return words;
}

static int run_as_callgrind(char **arguments)
{
    char **command = find_command(arguments);
    g_free(launch_find_tool_directory()); /* so that a broken installation shows at once */
    Shim shim = shim_create();
    g_autofree char *path = g_strconcat(shim.folder, G_SEARCHPATH_SEPARATOR_S,
                                        g_getenv("PATH") ? g_getenv("PATH") : DEFAULT_PATH, NULL);
    g_setenv("PATH", path, TRUE);
    g_auto(GStrv) environment = g_get_environ();
    const int status = launch_suite(command, environment, shim.listener).status;
    if (!shim_remove(&shim) && WIFEXITED(status) && !WEXITSTATUS(status))
        cli_warn("nothing ran under vgprof: the command started no 'valgrind --tool=callgrind' "
                 "that it found through PATH");
    return launch_pass_on(status);
}

const Command as_callgrind_command = {
    .name = "as-callgrind",
    .operands = "-- COMMAND [ARGUMENT...]",
    .summary = "Run a benchmark harness with vgprof in the place of callgrind",
    .details =
        "Each 'valgrind --tool=callgrind' that COMMAND finds through PATH is vgprof. It writes\n"
        "callgrind's files and log, with callgrind's counts, and each file is a whole vgprof\n"
        "profile too. Other tools go to the real Valgrind. The exit status is the command's.",
    .examples = "  vgprof as-callgrind -- cargo bench\n"
                "  vgprof as-callgrind -- valgrind --tool=callgrind --cache-sim=yes ./app",
    .run = run_as_callgrind,
};
