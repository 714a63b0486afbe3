/* Cachegrind lists a function under each file that has lines of it, and never says which of them
 * defines it. */
#ifndef VGPROF_FORMATS_OWN_FILES_H
#define VGPROF_FORMATS_OWN_FILES_H

#include "profile/profile.h"

/* Gives each function of a flat profile the file of its costliest line in `event`. A header, or a
 * file of Rust's library, is chosen only if the function has no line elsewhere. */
void own_files_choose(Profile *profile, uint32_t event);

#endif
