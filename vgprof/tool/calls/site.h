/* The calls and jumps that enter functions. A context's children are told apart by their sites. */
#ifndef VGPROF_TOOL_SITE_H
#define VGPROF_TOOL_SITE_H

#include "tool/code/code.h"

typedef enum {
    SITE_DIRECT,   /* always reaches `target` */
    SITE_PLT,      /* goes to the stub at `target`, and on to a function that rarely changes */
    SITE_INDIRECT, /* may reach many functions: by itself, or through the thunk at `target` */
} SiteKind;

typedef struct {
    RecordSite record;
    Addr target;
    /* The part that holds it, as it was then; for the inline test of a jump that stays inside. */
    Addr part_start;
    UInt part_size;
    UInt function; /* 0 in a stub or a gap */
    UInt id;
    UShort index;         /* of its slot: see children.h */
    UChar kind;           /* SiteKind */
    Bool stays_in_object; /* so its target cannot be unmapped without it */
    UChar departures;     /* see site_note_departure */
} Site;

static inline Bool site_leads_to_stub(const Site *site)
{
    return site->kind != SITE_DIRECT && site->target;
}

/* Stands for the way into a frame that no call or jump of the program made. */
enum { NO_SITE = 0 };

/* The site for the instruction at `place`. Where there are no lines to tell them apart, those of
 * one function with one target are the same site, which keeps the tree small. */
const Site *site_intern(const Place *place, UInt length, Bool is_jump, SiteKind kind, Addr target);

const Site *site_numbered(UInt id);

/* Above the index of every slot that the sites of this one's function have used so far. */
UInt site_index_count(const Site *site);

/* Most jumps through a pointer are switches, and are translated to expect that. This counts a time
 * that one left its function, and tells whether that has just become the thing to expect. */
Bool site_note_departure(const Site *site);
Bool site_departs_often(const Site *site);

void site_init(void);

#endif
