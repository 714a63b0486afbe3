/* Finds out whether the program allocated or freed in ways that the collector could not watch, as
 * when the compiler has inlined malloc. The heap would otherwise look whole. */
#ifndef VGPROF_SYMBOLIZER_UNWATCHED_H
#define VGPROF_SYMBOLIZER_UNWATCHED_H

#include "profile/profile.h"

/* Adds notes to a profile that has its contexts and scopes. `flags` are RecordProcessFlag. */
void unwatched_add_notes(Profile *profile, uint32_t flags);

#endif
