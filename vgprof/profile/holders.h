/* Keeps a profile's tables of holders. holder_tree.h has the query. */
#ifndef VGPROF_PROFILE_HOLDERS_H
#define VGPROF_PROFILE_HOLDERS_H

#include "profile/profile.h"
#include "record/holders.h"

/* Adds the figures of `holder` to the row with its key, and returns that row's id. It copies the
 * name. */
uint32_t holders_add(Profile *profile, ProfileHolder holder);

/* Of the dumps of one process, keeps the trees of the latest and those of the one with the peak. */
void holders_drop_superseded(Profile *profile);

/* For a profile whose ids are all in range. */
bool holders_are_sound(const Profile *profile);

#endif
