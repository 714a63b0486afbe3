/* Writes a profile as a callgrind file: the caller-callee pairs that every viewer reads, and the
 * stack block, from which vgprof reads all of it back. */
#ifndef VGPROF_FORMATS_CALLGRIND_WRITE_H
#define VGPROF_FORMATS_CALLGRIND_WRITE_H

#include <stdio.h>

#include "profile/profile.h"

/* All zeros are the defaults. */
typedef struct {
    bool repeat_names;   /* --compress-strings=no */
    bool absolute_lines; /* --compress-pos=no */
    uint32_t thread;     /* the number of the only thread, for the header; or 0 */
} CallgrindOptions;

/* The caller checks `stream` for errors. */
void callgrind_write(const Profile *profile, const CallgrindOptions *options, FILE *stream);

/* The same into a file that appears whole or not at all (see formats/output.h). */
bool callgrind_write_file(const Profile *profile, const CallgrindOptions *options, const char *path,
                          GError **error);

#endif
