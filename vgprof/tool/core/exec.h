/* What the core does when the program execs. */
#ifndef VGPROF_TOOL_CORE_EXEC_H
#define VGPROF_TOOL_CORE_EXEC_H

#include <pub_tool_basics.h>

typedef struct {
    const HChar *path;
    const HChar *name; /* its argv[0], or NULL */
    Bool is_followed;
    const HChar *obstacle; /* a sentence on why not; NULL if the user has asked to skip it */
} NextProgram;

typedef struct {
    /* A sentence on why a program must run natively in spite of --trace-children=yes, or NULL. */
    const HChar *(*find_obstacle)(const HChar *path);
    /* Runs once an exec can no longer fail. */
    void (*before_exec)(void);
} ExecHooks;

void core_watch_execs(ExecHooks hooks);

/* What that exec runs. */
NextProgram core_next_program(void);

/* The core gives a program that it follows its path as argv[0]. This puts back the name that the
 * exec gave it, on which a program such as busybox depends, unless that is longer. */
void core_restore_program_name(const HChar *name);

/* Whether it is setuid or setgid, or has capabilities. */
Bool core_is_privileged_program(const HChar *path);

/* The path of the `valgrind` that the core execs in order to follow a program, or NULL. */
const HChar *core_launcher(void);

#endif
