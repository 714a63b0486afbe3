/* Watches D's garbage collector. Only its outermost call on a stack counts; what it takes from
 * malloc for its own tables is in the C heap. */
#ifndef VGPROF_TOOL_D_GC_H
#define VGPROF_TOOL_D_GC_H

void d_gc_init(void);

#endif
