/* For --access=yes: makes translated code count its loads and stores. access_paths.S reads this
 * header too. */
#ifndef VGPROF_TOOL_ACCESS_IR_H
#define VGPROF_TOOL_ACCESS_IR_H

/* A shadow register, on every Valgrind whose registers take between 512 and 1024 bytes. */
#define ACCESS_ADDRESS_OFFSET 1024
#define ACCESS_GREATEST_SIZE 32

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

#include "tool/code/code.h"

/* The address that a statement reads or writes, or NULL. */
IRExpr *access_address_of(const IRStmt *statement);

/* Adds the counting for such a statement, which must have just been added. `is_first` is for
 * the first access of an instruction. */
void access_instrument(IRSB *out, const IRStmt *statement, Bool is_through_sp, Bool is_first);

/* Whether the code there is a garbage collector's, whose scanning is no use of a block. */
Bool access_is_exempt(const Place *place);

#endif
#endif
