/* Whether what runs is counted. There are two switches, as in callgrind: one for the process, and
 * one for each thread, which toggles. A thread that is started while its parent is toggled on stays
 * on, whatever its own switch says, except under `vgprof as-callgrind`.
 *
 * The clock, the stacks and the live blocks are kept up in any case. */
#ifndef VGPROF_TOOL_COUNTING_H
#define VGPROF_TOOL_COUNTING_H

#include <pub_tool_basics.h>

/* What a program that this one execs must know. */
typedef struct {
    Bool is_enabled;
    Bool is_covered;
} CountingState;

void counting_init(CountingState state);
CountingState counting_hand_down(void);

/* Sets the process's switch. */
void counting_enable(Bool enables);

/* The same, as callgrind's instrumentation: while it is off nothing is simulated, and afterwards
 * the caches are cold. Call it between translations. */
void counting_set_instrumentation(Bool is_on);
Bool counting_is_instrumented(void);

/* Sets it on, and with it every thread's, unless --toggle-collect is in charge of those. */
void counting_start(void);

void counting_toggle_thread(void);

/* `parent` is VG_INVALID_THREADID for the first thread. */
void counting_create_thread(ThreadId parent, ThreadId child);

Bool counting_is_enabled(void);

#endif
