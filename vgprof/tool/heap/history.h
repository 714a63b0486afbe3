/* How the live bytes of each tally changed over time, at the instants of record/instants.h.
 *
 * It needs no snapshots: as a block is tallied, it adds its bytes at its birth and takes them away
 * at its death. Most blocks live and die between two instants, and so cost only one test. */
#ifndef VGPROF_TOOL_HEAP_HISTORY_H
#define VGPROF_TOOL_HEAP_HISTORY_H

#include "tool/base/vector.h"

void history_init(void);

void history_restart(ULong time);

/* The latest instant before the time last given to history_advance, and the one after that. */
extern ULong history_last_instant;
extern ULong history_next_instant;

void history_advance(ULong time);

/* Whether an instant lies in [since, now). `now` never goes back. */
static inline Bool history_has_instant(ULong since, ULong now)
{
    if (UNLIKELY(now > history_next_instant))
        history_advance(now);
    return since <= history_last_instant;
}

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
