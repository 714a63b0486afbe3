/* The sites whose live bytes keep growing from one dump of a process to the next. */
#ifndef VGPROF_PROFILE_GROWTH_H
#define VGPROF_PROFILE_GROWTH_H

#include "profile/stacks.h"

typedef struct {
    uint32_t process;
    StackPlace site;
    uint32_t steps; /* from one dump to the next */
    uint32_t rises; /* the steps that took it higher than in any dump before */
    uint64_t first;
    uint64_t last;
    uint64_t growth; /* from the first dump to the last */
} GrowingSite;

/* GrowingSite, the greatest growth first; or NULL if no process has three dumps. A site keeps
 * growing if it reaches a new height at least twice, and ends above all that it had in the first
 * half of the dumps. So a cache that fills early is left out, and so is a buffer that swings. */
GArray *growth_list_sites(const Profile *profile);

#endif
