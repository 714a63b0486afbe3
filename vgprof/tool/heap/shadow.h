/* For --access=yes: which block each byte of the program's memory belongs to, and whether it has
 * been touched.
 *
 * A span of memory has an owner for each granule. Where that is 0, the page's owner counts, so a
 * large block costs little until it is used. A granule that blocks share has one for each byte. */
#ifndef VGPROF_TOOL_SHADOW_H
#define VGPROF_TOOL_SHADOW_H

#include <pub_tool_basics.h>

enum { SHADOW_ADDRESS_BITS = 47 };

void shadow_init(void);

/* 0 if it has none. */
UInt shadow_owner(Addr address);

/* Tells whether nothing in the address's page has ever been claimed. If so, the first claim there
 * will call `on_claim`, which must be the same for all pages. */
Bool shadow_guard(Addr address, void (*on_claim)(void));

void shadow_claim(Addr start, Addr end, UInt owner);

/* Gives `heir`, which may be 0, what `owner` still has in the range. */
void shadow_yield(Addr start, Addr end, UInt owner, UInt heir);

typedef enum { SHADOW_KEEP, SHADOW_SET, SHADOW_CLEAR } ShadowChange;

/* Changes the marks of a range that has been claimed, and returns how many were set before. */
SizeT shadow_touched(Addr start, Addr end, ShadowChange change);

/* Sets them, for an access. */
void shadow_touch(Addr start, SizeT size);

/* ---- Groups of accesses ---- */

enum { SHADOW_GROUP_WIDTH = 32 }; /* the most bytes that one covers */

/* What is quickly known of that many bytes. */
typedef struct {
    Bool is_empty; /* none has an owner */
    UInt owner;    /* of the first, or else 0 */
    UInt *marks;
} ShadowView;

/* `start` is less than a span above the highest address that can be claimed. */
ShadowView shadow_view(Addr start);

/* Sets the marks that `covered` has a bit for. The view must have an owner. */
void shadow_touch_group(ShadowView view, Addr start, ULong covered);

#endif
