/* What the core does when the program execs. With --trace-children=yes it would fail, or end the
 * process, at a program that it cannot run. Such a program runs natively instead. */
#ifndef VGPROF_TOOL_CORE_EXEC_H
#define VGPROF_TOOL_CORE_EXEC_H

#include <pub_tool_basics.h>

typedef struct {
    const HChar *path;
    const HChar *name; /* its argv[0], or NULL */
    Bool is_followed;
    const HChar *obstacle; /* a sentence on why not; NULL if the user has asked to skip it */
} NextProgram;

/* Call it before each exec, with the address of the new environment. */
void core_expect_exec(Addr environment);

/* `callback` runs once an exec can no longer fail. */
void core_call_before_exec(void (*callback)(void));

/* What that exec runs. */
NextProgram core_next_program(void);

/* The core gives a program that it follows its path as argv[0]. This puts back the name that the
 * exec gave it, on which a program such as busybox depends, unless that is longer. */
void core_restore_program_name(const HChar *name);

/* A filter stays for good, and applies to the system calls of the core and the collector too. */
void core_note_seccomp_filter(void);
Bool core_has_seccomp_filter(void);

#endif
