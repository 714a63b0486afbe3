/* What translated code calls when its own check of a call, jump or return fails.
 *
 * VEX's IR can call a function under a condition, but it cannot skip the statements after that. So
 * each function here leaves things such that those statements do what remains to be done, which is
 * often nothing. instrument/transfers.c has the other halves. */
#ifndef VGPROF_TOOL_CALLS_DETOUR_H
#define VGPROF_TOOL_CALLS_DETOUR_H

#include "tool/arch/arch.h"
#include "tool/calls/site.h"

/* Returns the edge for a call or jump to take, as a Slot. A call has pushed its frame already. */
UWord detour_enter(const Site *site, Addr sp, Addr target);

/* The same for a call or jump to a stub that has gone on to `target` by `stub_site`, and has been
 * counted up to there. */
UWord detour_pass_stub(const Site *site, Addr sp, Addr target, const Site *stub_site);

/* The same for a jump out of a stub, or with no `site` a return that may serve as one. They also
 * leave a stub's frame on top, to be resolved. */
UWord detour_leave_stub(const Site *site, const Registers *registers, Addr target);

/* A call or jump to a stub, which has pushed its frame and has nothing left to do. */
void detour_enter_stub(const Site *site, Addr sp);

/* A jump through a pointer that was expected to stay in its function. `address` is the jump's. */
void detour_depart(const Site *site, Addr sp, Addr target, Addr address);

/* Leaves a frame to pop. */
void detour_return(const Registers *registers, Addr target);

#endif
