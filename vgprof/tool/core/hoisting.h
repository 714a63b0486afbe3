/* Makes a block's accesses plain to see, for far less than it takes VEX to flatten the block. */
#ifndef VGPROF_TOOL_CORE_HOISTING_H
#define VGPROF_TOOL_CORE_HOISTING_H

#include <pub_tool_basics.h>

#include <libvex_ir.h>

/* A block in which each load is a statement of its own, and addresses and the guards of exits are
 * atoms. All else stays in trees. Returns NULL for the few blocks that have unusual statements, or
 * where only VEX's propagation of copies can show that an instruction stores where it has loaded.
 */
IRSB *hoisting_expose_accesses(IRSB *block);

#endif
