/* Finds the subcommand and runs it. */
#include "config.h"

#include "cli/cli.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/shim.h"

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
};

static void print_usage(FILE *out)
{
    fputs("Usage: vgprof COMMAND [OPTION...] [ARGUMENT...]\n\n"
          "Profile a program's instructions and heap in one run, and read the result.\n\n"
          "Commands:\n",
          out);
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++)
        fprintf(out, "  %-13s %s\n", commands[index]->name, commands[index]->summary);
    fputs("\nExamples:\n"
          "  vgprof run -- ./app input.txt\n"
          "  vgprof report --by=site\n"
          "  vgprof diff old.vgprof new.vgprof\n\n"
          "'vgprof COMMAND --help' explains a command; 'vgprof --version' gives the version.\n",
          out);
}

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands) + 1] = {NULL};
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++)
        names[index] = commands[index]->name;
    return commands[cli_choose("command", name, names, error)];
}

static int dispatch(char **words)
{
    const char *first = words[0];
    const bool is_help_on_command = strcmp(first, "help") == 0 && words[1];
    if (g_ascii_strcasecmp(first, "--version") == 0 || strcmp(first, "-V") == 0) {
        puts(PACKAGE_STRING);
        return EXIT_SUCCESS;
    }
    if ((strcmp(first, "help") == 0 && !words[1]) || g_ascii_strcasecmp(first, "--help") == 0 ||
        strcmp(first, "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    g_autoptr(GError) error = NULL;
    if (first[0] == '-')
        cli_choose("option", first, (const char *[]){"--help", "--version", NULL}, &error);
    const Command *command = find_command(words[is_help_on_command], &error);
    if (error)
        return cli_report(error);
    return command->run(is_help_on_command ? (char *[]){"--help", NULL} : words + 1);
}

int main(int argc, char **argv)
{
    shim_take_over(argv);
    /* Only the character set: figures are written the same way everywhere. */
    setlocale(LC_CTYPE, "");
    if (argc < 2) {
        print_usage(stderr);
        return CLI_EXIT_BAD_INPUT;
    }
    const int status = dispatch(argv + 1);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        cli_fail("cannot write the output: %s", g_strerror(errno));
    return status;
}
