/* The calls and jumps that enter functions. A context's children are told apart by their sites. */
#ifndef VGPROF_TOOL_SITE_H
#define VGPROF_TOOL_SITE_H

#include "tool/code/code.h"

typedef enum {
    SITE_DIRECT,   /* always reaches `target` */
    SITE_PLT,      /* goes through the pointer at `target`, which rarely changes */
    SITE_INDIRECT, /* may reach many functions */
    SITE_STUB,     /* reaches the stub at `target`, which decides where it goes on to */
} SiteKind;

typedef struct {
    RecordSite record;
    Addr target;
    /* The part that holds it, as it was then; for the inline test of a jump that stays inside. */
    Addr part_start;
    UInt part_size;
    UInt function; /* 0 in a stub or a gap */
    UInt id;
    /* Neighbouring sites have neighbouring ordinals, and so neighbouring slots in the tree. */
    UShort ordinal;
    UChar kind; /* SiteKind */
} Site;

/* Stands for the way into a frame that no call or jump of the program made. */
enum { NO_SITE = 0 };

/* The site for the instruction at `place`. Where there are no lines to tell them apart, those of
 * one function with one target are the same site, which keeps the tree small. */
const Site *site_intern(const Place *place, UInt length, Bool is_jump, SiteKind kind, Addr target);

const Site *site_numbered(UInt id);

void site_record_all(void);

#endif
