/* Keeps the collector's memory within its budget without losing a count: past the budget, the tree
 * and what refers to it go to the raw record as a segment, and only the nodes still in use stay. */
#ifndef VGPROF_TOOL_CALLS_SEGMENT_H
#define VGPROF_TOOL_CALLS_SEGMENT_H

#include "tool/calls/tree.h"

/* A part of the collector that refers to nodes. Any member may be NULL. They are called in this
 * order, and the first two only if the segment is written. */
typedef struct {
    void (*before_record)(void);
    void (*record)(void);
    /* Drops its counts, and what only they needed. */
    void (*before_move)(void);
    NodeHolders *visit_nodes;
    void (*after_move)(void);
} NodeUser;

/* `check_room_on_disk` is called before a segment is written early, and may end the run. */
void segment_init(SizeT budget, void (*check_room_on_disk)(void));

/* The user must outlive the run. */
void segment_add_user(const NodeUser *user);

/* A user has taken so much more memory for counts, which the next segment will free. */
void segment_charge(SizeT bytes);

/* Writes a segment if one is due. That moves nodes, so the caller must hold no pointer to one. */
void segment_make_room(void);

/* Writes one in any case, and carries out the moves that are planned for reservations. */
void segment_write(void);

/* Makes the next segment due. */
void segment_ask_for_next(void);

/* Memory has run short. The next segment is due, and later ones are to be smaller. */
void segment_note_shortage(void);

void segment_record(void);

/* Frees what users hold for the counts, after the last dump. */
void segment_drop_counts(void);

/* Zeroes the counts that a segment holds, and frees what it can. This moves nodes too. */
void segment_discard(void);

#endif
