/* Adds the counting to each block of the program as VEX translates it. */
#ifndef VGPROF_TOOL_INSTRUMENT_H
#define VGPROF_TOOL_INSTRUMENT_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* Sets how VEX forms blocks. Call it after the command line is read, which it overrides. */
void instrument_init(void);

/* Otherwise a block may be made of trees. */
Bool instrument_needs_flat_ir(void);

/* Says whether the blocks to come are as the front end made them, so that every register is up to
 * date at every instruction. */
void instrument_expect_unoptimised(Bool is_expected);

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
