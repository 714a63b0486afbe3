/* From a raw record, which has addresses, to a profile, which has names.
 *
 *     raw.c ─► objects.c ─► naming.c ─► tree.c ─► heap.c, with typing.c ─► lines.c ─► tracing.c */
#ifndef VGPROF_SYMBOLIZER_SYMBOLIZER_H
#define VGPROF_SYMBOLIZER_SYMBOLIZER_H

#include <stdio.h>

#include "profile/profile.h"
#include "symbolizer/objects.h"

/* Give all records of a run the same `cache`: then no debug information is read twice. The profile
 * depends on neither argument. An object that cannot be read costs its lines, and gets a note. */
Profile *symbolizer_make_profile(ObjectCache *cache, const RawRecord *raw);

/* The same, and writes the record's events as a trace file, unless `trace` is NULL. */
Profile *symbolizer_make_profile_and_trace(ObjectCache *cache, const RawRecord *raw, FILE *trace);

#endif
