/* The counters from which costs by line and by instruction follow.
 *
 * A function's counters are numbered as its code is translated. Each of its contexts has an array
 * with all of them, so each stack has its own lines. Arrays grow as their function does, and then
 * move. Once they have taken the memory that --line-memory allows, a function's other contexts
 * share one array, as all do where there is no DWARF. */
#ifndef VGPROF_TOOL_CALLS_COUNTER_H
#define VGPROF_TOOL_CALLS_COUNTER_H

#include "tool/calls/column.h"
#include "tool/code/code.h"

/* What a counter counts: the runs of a stretch, or with a column one instruction's cost in it. */
typedef struct {
    UInt stretch;
    UChar column;
    UChar instruction;
} CounterMeaning;

/* Whether the code of an object, or with NULL generated code, has counters. */
Bool counter_counts_in(const Object *object);

/* `function` is no region. Returns the counter's index in its arrays. This may move them. */
UInt counter_new(UInt function, CounterMeaning meaning);

/* Whether the context is one of `function`, or of a region in it. Code nearly always runs in such
 * a one, but a return may lead into another function, as after a call that ends its caller. */
Bool counter_belongs(const Node *context, UInt function);

/* Adds to one of the function's counters in the context, unless that does not belong to it.
 * Translated code may instead add to the context's `counters`, which is safe for any index. */
void counter_add(const Node *context, UInt function, UInt index, Long amount);

/* `record_stretch` returns a stretch's number in the raw record. */
void counter_init(UInt (*record_stretch)(UInt stretch));

/* ---- For tree.c ---- */

/* Gives a new context its array. */
void counter_begin(Node *context);

/* Whether a segment is due, to free their memory. */
Bool counter_is_full(void);

/* A segment has what contexts share, and then what each that `has_own_counters` has. */
void counter_record_shared(void);
void counter_record(const Node *context, UInt number);

/* Forgets all counts, for nodes that are about to move. The budget is for a whole dump. */
void counter_clear(Bool ends_dump);

/* Unmaps the memory that no array uses. */
void counter_shrink(void);

#endif
