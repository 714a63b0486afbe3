/* After --dump-instr=yes, the locations of costs and calls are single instructions. What shows
 * lines expects one location for each line, so it is given a profile without addresses. */
#ifndef VGPROF_PROFILE_ADDRESSES_H
#define VGPROF_PROFILE_ADDRESSES_H

#include "profile/profile.h"

bool addresses_are_known(const Profile *profile);

/* The location with the file and line of `location`, and this address. */
uint32_t addresses_locate(Profile *profile, uint32_t location, uint64_t address);

/* Makes each location a line. Rows that then have the same key stay apart. */
void addresses_forget(Profile *profile);

#endif
