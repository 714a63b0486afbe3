/* Writes a profile as a callgrind file: the caller-callee pairs that every viewer reads, and the
 * stack block, from which vgprof reads all of it back. */
#ifndef VGPROF_FORMATS_CALLGRIND_WRITE_H
#define VGPROF_FORMATS_CALLGRIND_WRITE_H

#include <stdio.h>

#include "profile/profile.h"

/* A comment in the header, with a CallgrindRun's two numbers after it. */
#define CALLGRIND_RUN_PREFIX "# vgprof run: "

/* What all the profiles of one run have in common. */
typedef struct {
    uint32_t first_pid; /* 0 in a file that no run wrote, such as a merged one */
    uint64_t start_ns;
} CallgrindRun;

/* All zeros are the defaults. */
typedef struct {
    bool repeat_names;   /* --compress-strings=no */
    bool absolute_lines; /* --compress-pos=no */
    uint32_t thread;     /* the number of the only thread, for the header; or 0 */
    CallgrindRun run;
} CallgrindOptions;

/* The caller checks `stream` for errors. */
void callgrind_write(const Profile *profile, const CallgrindOptions *options, FILE *stream);

/* The same into a file that appears whole or not at all (see formats/output.h). */
bool callgrind_write_file(const Profile *profile, const CallgrindOptions *options, const char *path,
                          GError **error);

#endif
