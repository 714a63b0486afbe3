/* Running Valgrind with the collector that belongs to this program, wherever they are installed. */
#ifndef VGPROF_CLI_LAUNCH_H
#define VGPROF_CLI_LAUNCH_H

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int status; /* as from waitpid */
} Launched;

/* Runs `valgrind --tool=vgprof -q ARGUMENTS` to its end, with a server beside it. Meanwhile the
 * signals that would end this process go to it instead. Fails as cli_fail does if it cannot be
 * started. */
Launched launch_collector(char *const *arguments);

/* The same for any command, with a server for the runs that connect to `listener`, which is closed
 * afterwards. */
Launched launch_suite(char *const *command, char *const *environment, int listener);

/* The folder of the collector. Fails as cli_fail does if there is none. Free it with g_free. */
char *launch_find_tool_directory(void);

/* Returns the exit status in `status`, or ends this process by the signal in it. */
int launch_pass_on(int status);

/* The options of Valgrind and the collector, as "--name". Free with g_strfreev. */
char **launch_list_options(void);

#endif
