/* Makes translated code write the plain log of heap/access_log.h. Accesses of one block at known,
 * small distances from each other form a group, and share an entry.
 *
 * The first access of a group adds the entry, and each later one replaces the entry's shape. Both
 * come after the access itself. So at a fault or a side exit, the log has just the accesses that
 * have happened, and a signal comes only between blocks. The distances follow from the block's own
 * bytes, so a patch discards them with the translation.
 *
 * A call to the collector may empty the log, or change what a block is, so it ends all groups. A
 * block makes such a call before its first entry, and so shares no group with another. */
#ifndef VGPROF_TOOL_INSTRUMENT_ACCESS_GROUPS_H
#define VGPROF_TOOL_INSTRUMENT_ACCESS_GROUPS_H

#include "tool/instrument/ir.h"

/* sums.h must know the block. `guard` is NULL if the access always happens. */
void access_groups_add(IRExpr *address, IRExpr *guard, UInt size, Bool is_write);

#endif
