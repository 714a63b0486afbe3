/* A garbage collector's collections, and the sites that set them off. */
#ifndef VGPROF_PROFILE_COLLECTIONS_H
#define VGPROF_PROFILE_COLLECTIONS_H

#include "profile/stacks.h"

typedef struct {
    StackPlace site;
    uint64_t count;
    uint64_t instructions; /* in the collecting thread; helpers that mark for it are not counted */
} Collections;

/* Collections, one for each site, the most instructions first. Their sum goes to `total`. Free with
 * g_array_unref. */
GArray *collections_list(const Profile *profile, Collections *total);

#endif
