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
    bool omits_lines;    /* where there are addresses */
    bool continues_file; /* an earlier part has written the lines that a file has once */
    /* The header and the body are callgrind's own, with only its events. The block has the rest. */
    bool is_as_callgrind;
    uint64_t first_block; /* for that header: the span of the dump, in basic blocks run */
    uint64_t last_block;
    const Profile *reshaped; /* what the body shows, if not the profile itself; with its events */
} CallgrindOptions;

/* The events that callgrind has, in its order. NULL-terminated. */
extern const char *const callgrind_event_names[];

/* The caller checks `stream` for errors. */
void callgrind_write(const Profile *profile, const CallgrindOptions *options, FILE *stream);

/* The same into a file that appears whole or not at all (see formats/output.h). */
bool callgrind_write_file(const Profile *profile, const CallgrindOptions *options, const char *path,
                          GError **error);

/* The same, but as one more part of the file, if that has any. */
bool callgrind_append_to_file(const Profile *profile, const CallgrindOptions *options,
                              const char *path, GError **error);

#endif
