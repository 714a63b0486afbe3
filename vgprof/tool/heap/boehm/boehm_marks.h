/* What Boehm's collector knows of its blocks: whether it has collected, and which blocks it marked.
 *
 * The layout of its tables depends on how it was configured, and installed copies are stripped. So
 * its own functions are asked: those used here only read its tables, and take no lock. They run on
 * the processor itself, unseen by the program. */
#ifndef VGPROF_TOOL_HEAP_BOEHM_BOEHM_MARKS_H
#define VGPROF_TOOL_HEAP_BOEHM_BOEHM_MARKS_H

#include <pub_tool_basics.h>

/* Finds those functions in the object that holds this code. The rest may be called only while this
 * has said yes and that object is mapped. */
Bool boehm_marks_open(Addr code);

/* It goes up as marking ends. */
UWord boehm_marks_count_collections(void);

/* Whether the last collection kept the block that holds this address. */
Bool boehm_marks_is_kept(Addr address);

#endif
