/* The IR that keeps the tree and the running stack up to date at a call, jump or return. It stands
 * after all of the instruction's own statements, and cannot fault. */
#ifndef VGPROF_TOOL_INSTRUMENT_TRANSFERS_H
#define VGPROF_TOOL_INSTRUMENT_TRANSFERS_H

#include "tool/calls/site.h"
#include "tool/instrument/ir.h"

/* A call or jump to a function. */
void transfers_enter(const Site *site, IRExpr *target);

/* A call or jump to a PLT entry, and the entry's own work, as one. Returns where the block must
 * then go; or NULL, having added nothing, if the entry has to run as a block of its own. */
IRExpr *transfers_pass_stub(const Site *site);

/* A call or jump to a stub, and the stub's own jump through a pointer. `site` is NULL for a return
 * in a stub, which is how a retpoline jumps. */
void transfers_enter_stub(const Site *site);
void transfers_leave_stub(const Site *site, IRExpr *target);

/* A jump through a pointer, at `address`, that is expected to stay in its function. */
void transfers_switch(const Site *site, IRExpr *target, Addr address);

/* A conditional jump to another function. */
void transfers_branch(const Site *site, IRExpr *guard);

void transfers_return(IRExpr *target);

/* Before the stack pointer is given a value that was not computed from it. If that takes it off the
 * running stack, the next call or jump takes its detour. */
void transfers_load_stack_pointer(IRExpr *sp);

#endif
