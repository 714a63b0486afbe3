/* For --access=yes: which block each byte of the program's memory belongs to, and whether it has
 * been touched. access_paths.S reads this header too.
 *
 * A span of memory has an owner for each granule. Where that is 0, the page's owner counts, so a
 * large block costs little until it is used. A granule that blocks share has one for each byte. */
#ifndef VGPROF_TOOL_SHADOW_H
#define VGPROF_TOOL_SHADOW_H

#define SHADOW_ADDRESS_BITS 47
#define SHADOW_SPAN_BITS 22
#define SHADOW_PAGE_BITS 12
#define SHADOW_GRANULE_BITS 3

/* Offsets in a span. */
#define SHADOW_GRANULES 0
#define SHADOW_TOUCHED (4 << (SHADOW_SPAN_BITS - SHADOW_GRANULE_BITS))
#define SHADOW_PAGES (SHADOW_TOUCHED + (1 << (SHADOW_SPAN_BITS - 3)))

/* In a granule's owner: the rest is the index of the first of its bytes' owners. */
#define SHADOW_SHARED 0x80000000

#ifndef __ASSEMBLER__

#include <pub_tool_basics.h>

void shadow_init(void);

/* 0 if it has none. */
UInt shadow_owner(Addr address);

void shadow_claim(Addr start, Addr end, UInt owner);

/* Gives `heir`, which may be 0, what `owner` still has in the range. */
void shadow_yield(Addr start, Addr end, UInt owner, UInt heir);

typedef enum { SHADOW_KEEP, SHADOW_SET, SHADOW_CLEAR } ShadowChange;

/* Changes the marks of a range that has been claimed, and returns how many were set before. */
SizeT shadow_touched(Addr start, Addr end, ShadowChange change);

#endif
#endif
