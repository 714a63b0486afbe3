/* Finds loads and stores, and for --access=yes makes translated code note them. */
#ifndef VGPROF_TOOL_INSTRUMENT_ACCESSES_H
#define VGPROF_TOOL_INSTRUMENT_ACCESSES_H

#include "tool/instrument/ir.h"

typedef struct {
    IRExpr *address; /* NULL if there is no access */
    IRExpr *guard;   /* NULL if it always happens */
    Int size;
    Bool reads;
    Bool writes;
} Access;

/* What a statement of flat IR does to the program's memory. */
Access accesses_of(const IRStmt *statement);

/* Makes room in the log for all that the block may note. */
void accesses_begin_block(const IRSB *block);

/* Notes the access, if any, of the statement that has just been added, so that one which faults is
 * not counted. `is_first` is for the first access of an instruction. Tells whether there was one.
 */
Bool accesses_add(const IRStmt *statement, Bool is_first);

#endif
