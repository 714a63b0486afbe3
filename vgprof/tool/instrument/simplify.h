/* Two steps of VEX's optimiser, done in one pass each.
 *
 * Translating is most of a short run. VEX's own optimiser is made for blocks that it has joined
 * together, so it repeats steps and searches lists, to no gain on a single block of integer code.
 */
#ifndef VGPROF_TOOL_SIMPLIFY_H
#define VGPROF_TOOL_SIMPLIFY_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* VEX's rewriting of a call to a helper as plain IR; NULL if it has none for these arguments. */
typedef IRExpr *Specializer(const HChar *helper, IRExpr **arguments, IRStmt **before, Int count);

Bool simplify_suits(const IRSB *block);

/* Drops the writes to registers that are written again before anything could see them. As by VEX's
 * default, a fault can see the program counter and the stack and frame pointers. */
void simplify_drop_overwritten(IRSB *block);

void simplify_specialize(IRSB *block, Specializer *specialize);

#endif
