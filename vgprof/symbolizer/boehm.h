/* Finds the function of Boehm's collector that is one collection. It is not exported, and
 * installed copies are stripped, so it is known by its place in the call tree. */
#ifndef VGPROF_SYMBOLIZER_BOEHM_H
#define VGPROF_SYMBOLIZER_BOEHM_H

#include "profile/profile.h"

/* Sets PROFILE_FUNCTION_COLLECTS, if the collector has made any `collections`. */
void boehm_flag_collections(Profile *profile, uint64_t collections);

#endif
