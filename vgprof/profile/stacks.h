/* What the queries derive from the contexts of a profile that has stacks. Arrays are indexed by id,
 * and are freed with g_free. */
#ifndef VGPROF_PROFILE_STACKS_H
#define VGPROF_PROFILE_STACKS_H

#include "profile/profile.h"

/* Fails, saying that `need` ("a call tree") needs stacks, if the profile is flat. */
bool stacks_require(const Profile *profile, const char *need, GError **error);

/* The ways down the tree. The roots are the children of context 0. */
typedef struct {
    uint32_t first_child;
    uint32_t next_sibling;
} StackLinks;

StackLinks *stacks_link_children(const Profile *profile);

/* For each context, its thread. */
uint32_t *stacks_find_threads(const Profile *profile);

/* A line of a function. */
typedef struct {
    uint32_t function;
    uint32_t location;
} StackPlace;

/* For each heap row, its site: the innermost frame in the user's code, or with none its own. */
StackPlace *stacks_find_sites(const Profile *profile);

/* For each scope, the function that has the real frame. */
uint32_t *stacks_find_hosts(const Profile *profile);

/* For each inlined scope, those of its own instructions that the contexts left with the host. */
uint64_t *stacks_count_unsplit(const Profile *profile);

/* A bit for each event whose figure is unknown in a cost that covers heap rows of `heaps`, which
 * has a bit for each ProfileHeapKind. */
uint64_t stacks_find_unknown_events(const Profile *profile, uint8_t heaps);

#endif
