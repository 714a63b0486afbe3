/* For a back end of VEX that can neither pass the registers to a function, nor take a result from
 * a guarded call. Such calls go through a relay, which does both. Only an architecture that sets
 * ARCH_RELAYS_CALLS defines this. */
#ifndef VGPROF_TOOL_ARCH_RELAY_H
#define VGPROF_TOOL_ARCH_RELAY_H

#include <pub_tool_basics.h>

#include <libvex_ir.h>

/* Sends a call with at most five arguments through the relay, unless it goes there already. Returns
 * where its result will be. */
const UWord *arch_relay_call(IRDirty *call);

#endif
