/* A process's live bytes over time, split by its largest sites or types, ready to be drawn. */
#ifndef VGPROF_PROFILE_LAYERS_H
#define VGPROF_PROFILE_LAYERS_H

#include "profile/stacks.h"

typedef struct {
    StackPlace site; /* unless the split is by type */
    uint32_t type;
    uint64_t most;
    uint64_t *bytes; /* at each time */
} Layer;

typedef struct {
    uint32_t time_count; /* 0 if the profile has no slices of the process */
    uint64_t *times;     /* ascending, on the process's clock */
    uint64_t *totals;    /* at each time; what the layers lack of it belongs to all others */
    uint32_t count;
    Layer *layers; /* the one that gets highest first */
} Layers;

/* `kind` is PROFILE_SLICE_SITE or PROFILE_SLICE_TYPE. With PROFILE_SLICE_DUMPED_SITE the times are
 * those of the process's dumps, and the totals are 0. Keeps at most `limit` layers. */
Layers *layers_new(const Profile *profile, uint32_t process, ProfileSliceKind kind, uint32_t limit);
void layers_free(Layers *layers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layers, layers_free)

/* The bytes at the time with that index that are in none of the layers. */
uint64_t layers_count_others(const Layers *layers, uint32_t time);

/* Puts the slices in their order. One that is there twice stays once. */
void layers_order_slices(Profile *profile);

#endif
