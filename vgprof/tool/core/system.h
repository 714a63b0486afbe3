/* System calls and descriptors of the collector's own, which the program does not see. */
#ifndef VGPROF_TOOL_CORE_SYSTEM_H
#define VGPROF_TOOL_CORE_SYSTEM_H

#include <pub_tool_basics.h>

/* A system call of the tool's own. Returns its result, or minus the error number. */
Word core_syscall(UWord number, UWord a1, UWord a2, UWord a3, UWord a4);
const HChar *core_error_text(Word negative_error);

/* A filter stays for good, and applies to the system calls of the core and the collector too. */
void core_note_seccomp_filter(void);
Bool core_has_seccomp_filter(void);

typedef enum { CORE_MAY_EXECUTE = 1, CORE_MAY_WRITE = 2 } CoreAccess;

/* Returns 0, or minus the error number. */
Word core_check_access(const HChar *path, CoreAccess access);

/* Opens a new private file for writing. Returns its descriptor, or minus the error number. */
Word core_create_file(const HChar *path);

/* Moves a descriptor to where the program cannot touch it, and closes it on exec. */
Int core_hide_descriptor(Int fd);

/* Runs `body` on the given stack in a process that shares this one's memory and sends `signal`
 * when it ends. Returns its id once it has exited or exec'd, or minus the error number. */
Word core_vfork(Word (*body)(void *), void *argument, void *stack_top, Int signal);

/* As core_vfork, but returns at once, and the process sends no signal. */
Word core_clone(Word (*body)(void *), void *argument, void *stack_top);

#endif
