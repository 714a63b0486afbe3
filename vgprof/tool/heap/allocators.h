/* Watches the program's own malloc, operator new and their kin. Only the outermost allocating call
 * on a stack counts, so one allocator may be built on another. */
#ifndef VGPROF_TOOL_ALLOCATORS_H
#define VGPROF_TOOL_ALLOCATORS_H

void allocators_init(void);

#endif
