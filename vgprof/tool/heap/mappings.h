/* The anonymous memory that the program has from mmap, mremap and brk, and which stacks took it.
 *
 * Addresses that are only reserved, with no access allowed, count from the mprotect that opens
 * them. An mremap is an unmapping and a mapping, as a realloc is a free and an allocation. */
#ifndef VGPROF_TOOL_HEAP_MAPPINGS_H
#define VGPROF_TOOL_HEAP_MAPPINGS_H

void mappings_init(void);

#endif
