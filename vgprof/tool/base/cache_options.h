/* The options that give the simulated caches their sizes. */
#ifndef VGPROF_TOOL_BASE_CACHE_OPTIONS_H
#define VGPROF_TOOL_BASE_CACHE_OPTIONS_H

#include <pub_tool_basics.h>

#include "record/record.h"

/* Tells whether the argument is one of them, and sets its level in `caches`. Ends the run if no
 * cache can have that shape. */
Bool cache_options_read(const HChar *argument, RecordCache *caches);

#endif
