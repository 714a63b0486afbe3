/* What the core does when the program execs. With --trace-children=yes it would fail, or end the
 * process, at a program that it cannot run. Such a program runs natively instead. */
#ifndef VGPROF_TOOL_CORE_EXEC_H
#define VGPROF_TOOL_CORE_EXEC_H

#include <pub_tool_basics.h>

typedef struct {
    const HChar *path;
    Bool is_followed;
    const HChar *obstacle; /* a sentence on why not; NULL if the user has asked to skip it */
} NextProgram;

/* Call it before each exec, with the address of the new environment. */
void core_expect_exec(Addr environment);

/* `callback` runs once an exec can no longer fail. */
void core_call_before_exec(void (*callback)(void));

/* What that exec runs. */
NextProgram core_next_program(void);

/* Whether programs that this one execs run under the tool too, where they can. */
Bool core_traces_children(void);

/* A filter stays for good, and applies to the system calls of the core and the collector too. */
void core_note_seccomp_filter(void);
Bool core_has_seccomp_filter(void);

#endif
