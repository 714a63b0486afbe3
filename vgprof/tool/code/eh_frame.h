/* The code ranges that .eh_frame describes. Stripping leaves them, so they show where functions
 * without a symbol begin and end. */
#ifndef VGPROF_TOOL_EH_FRAME_H
#define VGPROF_TOOL_EH_FRAME_H

#include "tool/code/elf_file.h"

/* Calls `visit` for each range, in the section's order. Stops at the first damaged entry. */
void eh_frame_visit(const ElfFile *file, void (*visit)(Addr start, SizeT size, void *context),
                    void *context);

#endif
