/* For --access=yes: makes translated code note its loads and stores. */
#ifndef VGPROF_TOOL_INSTRUMENT_ACCESSES_H
#define VGPROF_TOOL_INSTRUMENT_ACCESSES_H

#include "tool/instrument/ir.h"

/* Makes room in the log for all that the block may note. */
void accesses_begin_block(const IRSB *block);

/* Notes the access, if any, of the statement that has just been added, so that one which faults is
 * not counted. `is_first` is for the first access of an instruction. Tells whether there was one.
 */
Bool accesses_add(const IRStmt *statement, Bool is_first);

#endif
