/* Costs other than instructions that contexts have, such as cache misses. Each is a column of the
 * raw record. A run has only those that its options ask for. */
#ifndef VGPROF_TOOL_CALLS_COLUMN_H
#define VGPROF_TOOL_CALLS_COLUMN_H

#include "tool/calls/node.h"

/* Numbered from 1. */
typedef UInt Column;

/* `name` is that of a row in profile/event.c. Call it before tree_init. */
Column column_new(const HChar *name);

/* Where a context's cost is, in bytes from its `costs`. */
static inline Word column_offset(Column column)
{
    return (Word)((column - 1) * sizeof(Long));
}

static inline void column_add(const Node *context, Column column, Long cost)
{
    *(Long *)(UWord)(context->costs + column_offset(column)) += cost;
}

/* ---- For tree.c ---- */

void column_init(UInt node_limit);
SizeT column_bytes_per_context(void);

/* Gives a new context its costs, all zero. */
void column_begin(Node *context);

void column_record(const Node *context, UInt number);

/* Forgets all costs, for nodes that are about to move. */
void column_clear(void);

#endif
