/* From a raw record, which has addresses, to a profile, which has names.
 *
 *     raw.c ─► objects.c ─► naming.c ─► tree.c ─► heap.c, with typing.c ─► lines.c ─► tracing.c */
#ifndef VGPROF_SYMBOLIZER_SYMBOLIZER_H
#define VGPROF_SYMBOLIZER_SYMBOLIZER_H

#include <stdio.h>

#include "profile/profile.h"
#include "symbolizer/objects.h"

/* So many contexts take a little over 2 GB. */
enum { SYMBOLIZER_CONTEXT_LIMIT = 40 * 1000 * 1000 };

typedef struct {
    ObjectCache *cache;     /* kept for all records of a run, so that no DWARF is read twice */
    uint64_t context_limit; /* see tree.h */
} SymbolizerSetup;

/* The profile depends on no argument. An object that cannot be read costs its lines, and gets a
 * note. Unless `trace` is NULL, the record's events are written to it as a trace file. */
Profile *symbolizer_make_profile(const SymbolizerSetup *setup, const RawRecord *raw, FILE *trace);

#endif
