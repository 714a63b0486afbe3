/* Which signal, if any, the program is dying of. The core does not tell a tool. */
#ifndef VGPROF_TOOL_CORE_FATAL_SIGNAL_H
#define VGPROF_TOOL_CORE_FATAL_SIGNAL_H

#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

typedef struct {
    const HChar *name;        /* NULL if the program ends by itself */
    Addr illegal_instruction; /* where the core found one, or 0 */
} FatalSignal;

FatalSignal core_fatal_signal(void);

/* The program is about to get a signal; and then, that has turned out to be fatal. */
void core_note_signal(const vki_siginfo_t *signal);
void core_note_signal_was_fatal(void);

#endif
