/* Opens a profile in any format that vgprof reads: its own, plain callgrind and DMD's trace.log. */
#ifndef VGPROF_FORMATS_OPEN_H
#define VGPROF_FORMATS_OPEN_H

#include "profile/profile.h"

/* Returns NULL, and an error that names the file and the cause, unless the whole file is sound. */
Profile *formats_open_profile(const char *path, GError **error);

/* The same for the contents of a file. The error has only the cause. */
Profile *formats_parse_profile(const char *bytes, size_t size, GError **error);

/* The file's digest (see profile/digest.h), or NULL if it has none that can be trusted; then
 * formats_open_profile will open it, or say what is wrong. */
Profile *formats_open_digest(const char *path);

/* The sum (see profile/merge.h) of the files in `paths`, which ends with NULL and is not empty.
 * They are read one at a time. */
Profile *formats_open_profiles(const char *const *paths, GError **error);

/* The same with all processes made one, as merge_new can. */
Profile *formats_open_combined(const char *const *paths, GError **error);

#endif
