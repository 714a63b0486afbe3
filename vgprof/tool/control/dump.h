/* Turns what has been counted into a profile. */
#ifndef VGPROF_TOOL_DUMP_H
#define VGPROF_TOOL_DUMP_H

#include "record/record.h"
#include "tool/control/output.h"

void dump_init(void);

/* Writes a profile, and starts counting from zero. `trigger` says why, and `note`, if not NULL, is
 * a sentence that the profile's reader must see. delivery_await_profile tells its path. After the
 * last dump, neither the program nor the collector can go on. */
void dump(DumpKind kind, const HChar *trigger, const HChar *note);

/* Ends the run, with a profile, if no more of the raw record can be kept. */
void dump_check_room(void);

/* The process as it is now. */
RecordProcess dump_describe(void);

/* Starts counting from zero. Stacks stay whole, and live blocks stay live. */
void dump_zero(void);

/* A forked child starts from nothing but the stack of the thread that forked, except under
 * `vgprof as-callgrind`. */
void dump_start_child(ThreadId id);

#endif
