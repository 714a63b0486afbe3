/* What every subcommand shares: its description, option parsing and the way to fail.
 *
 * A subcommand is one file that defines `const Command NAME_command`, and one row of commands.def.
 * One that reads profiles also uses cli/input.h. */
#ifndef VGPROF_CLI_CLI_H
#define VGPROF_CLI_CLI_H

#include <glib.h>
#include <stdbool.h>

#include "profile/profile.h"

enum { CLI_EXIT_GATE = 1, CLI_EXIT_BAD_INPUT = 2 };

typedef struct {
    const char *name;
    const char *operands; /* as the usage line shows them: "[FILE...]" */
    const char *summary;  /* one line with no full stop, for the list of commands */
    const char *details;  /* paragraphs for --help, or NULL */
    bool lists_events;    /* in --help, after the details */
    const char *examples; /* lines for --help, each indented by two spaces */
    /* `arguments` is the words after the command's name, NULL-terminated. Returns the exit status.
     * The caller flushes stdout and reports a failure to write it. */
    int (*run)(char **arguments);
} Command;

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

/* Prints "vgprof: " and the message on stderr. */
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, and exits with CLI_EXIT_BAD_INPUT. It is for the commands that start or steer
 * processes. Those that read profiles return their errors. */
G_NORETURN void cli_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Fails with the error's message, unless `error` is NULL. */
void cli_check(const GError *error);

/* Prints the error's message, and returns CLI_EXIT_BAD_INPUT for the command to return. */
int cli_report(const GError *error);

/* The one of the NULL-terminated `choices` that `word` is likely a slip for, or NULL. */
const char *cli_find_nearest(const char *word, const char *const *choices);

/* ---- Reading the command line ----
 *
 * After bad usage these set `error`, and return a value that is safe to use. The first error stays,
 * so a command can read all its options and then check once. */

/* The index of `word` among the NULL-terminated `choices`, in any letter case. The error calls it
 * an unknown `kind` ("event"), and suggests the nearest choice, or lists them if none is near. */
int cli_choose(const char *kind, const char *word, const char *const *choices, GError **error);

/* Sets `event` to the index of the event of that name, unless the profile lacks it. */
bool cli_choose_event(const Profile *profile, const char *name, uint32_t *event, GError **error);

/* These read the value of `option` ("--threshold"). A percentage is from 0 to 100, with or without
 * its sign. An amount is a whole number, which K, M, G or T multiplies by a power of 1024. */
double cli_parse_percent(const char *option, const char *text, GError **error);
uint64_t cli_parse_amount(const char *option, const char *text, GError **error);

/* Prints --help and exits, for a command that parses its own options. */
G_NORETURN void cli_show_help(const Command *command, const GOptionEntry *options);

/* Stores the values of `options` and `filters` (either may be NULL; --help lists them apart) and
 * returns the operands, NULL-terminated, to be freed with g_strfreev. Exits after --help. Declare
 * text options as G_OPTION_ARG_FILENAME, which keeps their bytes in any locale. */
char **cli_parse_options(const Command *command, char **arguments, const GOptionEntry *options,
                         const GOptionEntry *filters, GError **error);

#endif
