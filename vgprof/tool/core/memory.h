/* Reads the program's memory without risk, and gets memory for the collector. */
#ifndef VGPROF_TOOL_CORE_MEMORY_H
#define VGPROF_TOOL_CORE_MEMORY_H

#include <pub_tool_basics.h>

/* Copies the program's string, up to its NUL, `limit` bytes, or the first that cannot be read.
 * Returns how many bytes that was. No address is harmful. */
SizeT core_copy_text(HChar *copy, Addr address, SizeT limit);

/* Whether a range of the program's memory can be read without a fault. */
Bool core_can_read(Addr start, SizeT size);

/* How many bytes of [start, end), which is mapped, are in pages that are in memory. Says no if
 * the kernel does not tell. */
Bool core_count_resident(Addr start, Addr end, SizeT *resident);

/* Says where the mapping goes that the program's system call is about to make: in a range that the
 * core knows to be unused, or with 0 wherever the core likes. */
void core_place_next_mapping(Addr start);

typedef enum { CORE_LOWEST_GAP, CORE_HIGHEST_GAP } CoreGap;

/* An unused range whose addresses no ordinary integer has, unlike those that the core gives out; or
 * 0. Code is better left low, where translations are shorter. */
Addr core_find_high_gap(SizeT size, CoreGap choice);

/* Zeroed pages that take no memory until they are written. Ends the run if there are none. */
void *core_map_pages(SizeT size);

/* Gives whole pages back to the system, if it takes them. Shared ones keep their contents. Returns
 * False under a seccomp filter, which may kill the program for the attempt. */
Bool core_drop_pages(Addr start, SizeT size);

/* Zeroes a range, and gives its whole pages back to the system. */
void core_zero_memory(void *start, SizeT size);

#endif
