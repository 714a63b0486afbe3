/* Finds loads and stores, and for --access=yes makes translated code note them. */
#ifndef VGPROF_TOOL_INSTRUMENT_ACCESSES_H
#define VGPROF_TOOL_INSTRUMENT_ACCESSES_H

#include "tool/code/code.h"
#include "tool/instrument/ir.h"

typedef struct {
    IRExpr *address; /* NULL if there is no access */
    IRExpr *guard;   /* NULL if it always happens */
    Int size;
    Bool reads;
    Bool writes;
} Access;

/* What a statement does to the program's memory, in IR that is not IR_IN_TREES. */
Access accesses_of(const IRStmt *statement);

/* Ends a block early if it has many accesses. One instruction may have dozens, each adds a good
 * deal of IR, and VEX has little memory for a block. */
void accesses_bound_block(IRSB *block);

/* The block is flat. */
void accesses_begin_block(const IRSB *block);

/* Has the log tell which accesses missed the caches, if it is detailed. */
void accesses_init(void);

/* What is known of a statement beyond its own text. */
typedef struct {
    const Place *place;
    Bool is_first;     /* of its instruction's statements with an access */
    Bool is_scan;      /* see access_exempt */
    Bool is_simulated; /* the caches are about to see it */
} AccessSetting;

/* Notes the access of the statement that has just been added, so that one which faults is not
 * counted. */
void accesses_add(const IRStmt *statement, const AccessSetting *setting);

#endif
