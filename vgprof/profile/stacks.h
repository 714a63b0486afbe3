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

typedef void StackVisit(void *data, uint32_t context);

/* Visits all contexts depth first, without recursing. */
void stacks_walk(const Profile *profile, StackVisit *enter, StackVisit *leave, void *data);

/* For each context, whether it or one below it has heap rows. Few have in a large tree. */
bool *stacks_find_allocating(const Profile *profile);

/* A line of a function. */
typedef struct {
    uint32_t function;
    uint32_t location;
} StackPlace;

/* For each context, the innermost frame on its stack that the user's code entered, or 0. */
uint32_t *stacks_find_user_calls(const Profile *profile);

/* The site of what a context does at `location`: the innermost frame in the user's code that is
 * no wrapper, or with none that place itself. */
StackPlace stacks_find_site(const Profile *profile, const uint32_t *user_calls, uint32_t context,
                            uint32_t location);

/* The context that has that site. */
uint32_t stacks_find_site_frame(const Profile *profile, const uint32_t *user_calls,
                                uint32_t context);

/* For each heap row with a type, the row that has the untyped allocIr of its call, or 0. */
uint32_t *stacks_find_shared_calls(const Profile *profile);

/* For each type, whether a call that allocated or freed it has untyped allocIr, as one that handled
 * several types has. The type's own allocIr is then only a part of its cost. */
bool *stacks_find_types_sharing_calls(const Profile *profile);

/* For each function, how many blocks it allocated or freed as a wrapper below their site. */
uint64_t *stacks_count_wrapped(const Profile *profile);

/* Lets wrappers be sites like other functions. */
void stacks_keep_wrappers(Profile *profile);

/* For each inlined scope, the costs in it and in the scopes within it that the contexts left
 * with the host. */
Columns stacks_count_unsplit(const Profile *profile);

/* The events whose figure is unknown in a cost that covers heap rows of `heaps`, which has a bit
 * for each ProfileHeapKind. */
EventSet stacks_find_unknown_events(const Profile *profile, uint8_t heaps);

#endif
