/* A first-level cache, in a form in which translated code can do all the work of a hit.
 *
 * The lines of a set are not kept in order. Each has the time of its last use, and a miss replaces
 * the oldest. A line that is in the cache is nearly always in the *slot* that its address gives. So
 * a hit is one comparison there, and one store of the time. */
#ifndef VGPROF_TOOL_MACHINE_FIRST_LEVEL_H
#define VGPROF_TOOL_MACHINE_FIRST_LEVEL_H

#include "tool/machine/geometry.h"

enum { FIRST_LEVEL_SLOTS = 8192 };

typedef struct {
    Addr address; /* 0 if there is no line */
    ULong time;
} CachedLine;

typedef struct {
    CachedLine slots[FIRST_LEVEL_SLOTS];
    /* By set and way: where its line is, and a place for it while another has its slot. */
    CachedLine **lines;
    CachedLine *refuges;
    Geometry geometry;
} FirstLevel;

void first_level_init(FirstLevel *cache, const RecordCache *shape);
void first_level_empty(FirstLevel *cache);

static inline CachedLine *first_level_slot(FirstLevel *cache, Addr address)
{
    return &cache->slots[(address >> cache->geometry.line_shift) % FIRST_LEVEL_SLOTS];
}

/* Uses the line that begins at `address`, and leaves it in its slot. */
Bool first_level_misses(FirstLevel *cache, Addr address, ULong time);

#endif
