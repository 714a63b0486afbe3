/* Boehm's collector, libgc: its blocks are in the GC heap, from their calls to their collection. */
#ifndef VGPROF_TOOL_HEAP_BOEHM_BOEHM_H
#define VGPROF_TOOL_HEAP_BOEHM_BOEHM_H

void boehm_init(void);

#endif
