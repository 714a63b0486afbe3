#include "config.h"

#include "cli/input.h"

void input_clear(Input *input)
{
    g_strfreev(input->focus);
}

char **input_parse_options(Input *input, const Command *command, char **arguments,
                           const GOptionEntry *options)
{
    (void)input;
    return cli_parse_options(command, arguments, options, NULL);
}

Profile *input_load(const Input *input, char *const *files)
{
    (void)input;
    cli_fail("%s: no reader for this format", files[0] ? files[0] : ".");
}
