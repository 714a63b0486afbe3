/* Adds the counting to each block of the program as VEX translates it. */
#ifndef VGPROF_TOOL_INSTRUMENT_H
#define VGPROF_TOOL_INSTRUMENT_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

#include "tool/core/translator.h"

/* Sets how VEX forms blocks. Call it after the command line is read, which it overrides. */
void instrument_init(void);

/* The form that an unoptimised block must have, at least. */
IrForm instrument_choose_form(void);

/* Says whether the blocks to come are as the front end made them, so that every register is up to
 * date at every instruction. */
void instrument_expect_unoptimised(Bool is_expected);

IRSB *instrument(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout,
                 const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                 IRType host_word);

#endif
