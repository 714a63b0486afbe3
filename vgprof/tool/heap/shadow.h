/* For --access=yes: which block each byte of the program's memory belongs to, and whether it has
 * been touched.
 *
 * A span of memory has an owner for each granule. Where that is 0, the page's owner counts, so a
 * large block costs little until it is used. A granule that blocks share has one for each byte.
 * Each byte also has a *mark*, which says that it has been touched. */
#ifndef VGPROF_TOOL_SHADOW_H
#define VGPROF_TOOL_SHADOW_H

#include <pub_tool_basics.h>

enum { SHADOW_ADDRESS_BITS = 47, SHADOW_PAGE_SIZE = 4096, SHADOW_GRANULE_SIZE = 8 };

/* `resolve` must take away the note for that address. It may claim the granule. */
void shadow_init(void (*resolve)(Addr address));

/* 0 if it has none, as no address beyond SHADOW_ADDRESS_BITS has. */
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

/* ---- Notes ----
 *
 * A granule that has no owner may hold a note instead, whose low bits are the caller's. Before its
 * owner is asked for or changed, the note is resolved. */

#define SHADOW_NOTE 0xC0000000
enum { SHADOW_NOTE_BITS = 30 };

static inline Bool shadow_is_note(UInt granule)
{
    return granule >= SHADOW_NOTE;
}

/* The granules in which to put notes for a range. NULL unless it begins one, lies in one page, and
 * has neither owners nor notes. The range then counts as claimed. */
UInt *shadow_find_vacancy(Addr start, SizeT size);

/* NULL if there is none. */
UInt *shadow_note_at(Addr address);

void shadow_resolve_notes(void);

/* ---- Groups of accesses ---- */

enum { SHADOW_GROUP_WIDTH = 32 }; /* the most bytes that one covers */

/* What is quickly known of that many bytes. */
typedef struct {
    enum {
        SHADOW_HAS_NOTE,     /* the first byte has a note */
        SHADOW_HAS_OWNER,    /* the first byte has an owner */
        SHADOW_BEGINS_EMPTY, /* the first byte has neither */
        SHADOW_IS_EMPTY,     /* no byte has either */
        SHADOW_IS_UNCLEAR,
    } kind;
    UInt owner;
    UInt *note;
    UInt *marks;
} ShadowView;

/* `start` is less than a span above the highest address that can be claimed. */
ShadowView shadow_view(Addr start);

/* Sets the marks that `covered` has a bit for. `marks` is from a view with an owner or a note. */
void shadow_touch_group(UInt *marks, Addr start, ULong covered);

#endif
