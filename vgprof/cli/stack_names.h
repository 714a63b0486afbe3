/* A whole stack as the name of one row. A stack is a GArray of StackNameFrame, the outermost first.
 */
#ifndef VGPROF_CLI_STACK_NAMES_H
#define VGPROF_CLI_STACK_NAMES_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *name;
    bool is_user_code;
} StackNameFrame;

/* "main;parse;memcpy". Free with g_free. */
char *stack_names_join(const GArray *stack);

/* For each of `stacks`, a name that fits on a line, such as "… > parse > … > memcpy". It has the
 * last frame, the nearest ones of the user's code, and those that tell it from the other stacks.
 * Free with g_strfreev. */
char **stack_names_abridge(const GPtrArray *stacks);

#endif
