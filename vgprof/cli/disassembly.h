/* What `vgprof annotate --asm` prints: the instructions of functions, under their source lines. */
#ifndef VGPROF_CLI_DISASSEMBLY_H
#define VGPROF_CLI_DISASSEMBLY_H

#include "cli/view.h"
#include "formats/source_text.h"

typedef struct {
    const View *view; /* its profile has kept its addresses */
    ViewEvents events;
    SourceSearch search;
    char *const *patterns; /* of functions; NULL for all */
    uint32_t top;          /* how many to show, the costliest first */
} Disassembly;

/* An inlined function is shown by the functions that hold its code. */
bool disassembly_print(const Disassembly *disassembly, GError **error);

#endif
