/* Emits a block's effects, in their order. */
#ifndef VGPROF_TOOL_CODEGEN_EMIT_H
#define VGPROF_TOOL_CODEGEN_EMIT_H

#include <pub_tool_basics.h>

typedef struct {
    Addr address; /* that the program goes to, which the core may have redirected */
    Addr start;   /* of the instructions */
    Addr end;
} BlockExtent;

void emit_init(void);

/* Emits the `count` values that liveness_analyse has left, and returns the host code; or NULL,
 * having done nothing, if they are too many. */
const UChar *emit_block(BlockExtent extent, UInt count);

#endif
