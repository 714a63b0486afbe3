/* How the live bytes of each tally changed over time, at the instants of record/instants.h.
 *
 * It needs no snapshots: as a block is tallied, it adds its bytes at its birth and takes them away
 * at its death. Most blocks live and die between two instants, and so cost only one test. */
#ifndef VGPROF_TOOL_HEAP_HISTORY_H
#define VGPROF_TOOL_HEAP_HISTORY_H

#include "tool/base/vector.h"

void history_init(void);

void history_restart(ULong time);

/* Two instants, which are 2^shift apart. At the start they are the same. */
typedef struct {
    ULong last;
    ULong next;
    UInt shift;
} HistoryStep;

/* The latest instant before `now`, and the one after that. `now` never goes back. */
HistoryStep history_step_at(ULong now);

/* `tally` is a number in the present segment. */
void history_add(UInt tally, ULong time, Long bytes);

/* For bytes that a block loses or regains while it lives, when its tally is not known yet. All
 * zeros is an empty log. */
typedef struct {
    Vector entries;
} HistoryLog;

void history_log(HistoryLog *log, ULong now, Long bytes);
void history_add_log(UInt tally, const HistoryLog *log);
void history_free_log(HistoryLog *log);

#endif
