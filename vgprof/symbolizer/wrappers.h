/* Marks the functions that allocate or free only for their callers, so that those become the sites.
 *
 * Each call on the way to an allocator is judged by sites/wrapper.h. A function may make several,
 * as when a wrapper also grows a table of its own: it is a wrapper if most of its blocks say so. */
#ifndef VGPROF_SYMBOLIZER_WRAPPERS_H
#define VGPROF_SYMBOLIZER_WRAPPERS_H

#include "symbolizer/naming.h"

typedef struct Wrappers Wrappers;

Wrappers *wrappers_new(Naming *naming);

/* Judges the stacks that allocated and freed the blocks of a tally in `segment`. */
void wrappers_add(Wrappers *wrappers, const RawSegment *segment, const RecordOrigin *origin,
                  const RecordTally *tally);

/* Sets PROFILE_FUNCTION_WRAPPER, and frees `wrappers`. */
void wrappers_finish(Wrappers *wrappers);

#endif
