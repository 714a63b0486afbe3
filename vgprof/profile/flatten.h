/* Reduces a profile's stacks to the caller-callee pairs of its real frames. */
#ifndef VGPROF_PROFILE_FLATTEN_H
#define VGPROF_PROFILE_FLATTEN_H

#include "profile/profile.h"

/* The lines and arcs of a profile with stacks; `totals` stays empty. Free with profile_flat_free.
 *
 * The arcs into a function add up to its inclusive cost, since a call made while it was on the
 * stack already has no cost. The first frames of stacks have arcs from function 0. Typed blocks are
 * charged to a leaf, whose id is `functions.count` plus that of the type, called once per block. */
ProfileFlat *profile_flatten(const Profile *profile);

#endif
