/* A row of a profile's processes is one program that a process ran, so a process that execs has
 * several. Their identities differ only in the last three digits, which count the execs. */
#ifndef VGPROF_PROFILE_PROCESSES_H
#define VGPROF_PROFILE_PROCESSES_H

#include "profile/profile.h"

/* For each row, the row of its process's latest program. Free with g_free. */
uint32_t *processes_find_latest(const Profile *profile);

/* How many there are, with each counted once. */
uint32_t processes_count(const Profile *profile);

#endif
