/* The options of callgrind that change which functions a file shows: --fn-skip, --obj-skip and
 * --separate-callers. They apply to the body alone, so the stack block keeps the real calls. */
#ifndef VGPROF_CLI_RESHAPE_H
#define VGPROF_CLI_RESHAPE_H

#include "profile/profile.h"

/* `options` is such options as they were given, each with its NUL, and then an empty one; or NULL.
 * The result has the events of `profile`, and is NULL if the options change nothing. With
 * `is_as_callgrind`, patterns match by callgrind's rule. */
Profile *reshape_calls(const Profile *profile, const char *options, bool is_as_callgrind);

#endif
