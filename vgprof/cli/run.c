#include "config.h"

#include "cli/cli.h"

static int run_program(char **arguments)
{
    g_auto(GStrv) program = cli_parse_options(&run_command, arguments, NULL, NULL);
    cli_fail("the collector is not built");
}

const Command run_command = {
    .name = "run",
    .operands = "-- PROGRAM [ARGUMENT...]",
    .summary = "Profile a program and show where its instructions and memory go",
    .examples = "  vgprof run -- ./app input.txt\n",
    .run = run_program,
};
