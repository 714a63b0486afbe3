/* The profiles that a command reads, and the filters that every such command takes.
 *
 *     g_auto(Input) input = {0};
 *     g_auto(GStrv) files = input_parse_options(&input, &my_command, arguments, my_options);
 *     Profile *profile = input_load(&input, files);
 *
 * On bad usage or input these functions name the cause and exit, as cli_fail does. */
#ifndef VGPROF_CLI_INPUT_H
#define VGPROF_CLI_INPUT_H

#include "cli/cli.h"

typedef struct Profile Profile;

/* The filters as the user typed them. */
typedef struct {
    char **focus;
} Input;

void input_clear(Input *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

/* cli_parse_options, with the filters added to the command's own `options`. */
char **input_parse_options(Input *input, const Command *command, char **arguments,
                           const GOptionEntry *options);

/* Reads the NULL-terminated `files` in any format that vgprof knows, one at a time, merges them and
 * applies the filters. With no file it takes the newest profile in the current folder, and says
 * which on stderr. The caller owns the result. */
Profile *input_load(const Input *input, char *const *files);

#endif
