/* Reads the body of a callgrind file that has no stack block, as callgrind, cachegrind and
 * --xtree-memory write them, into a flat profile. */
#ifndef VGPROF_FORMATS_CALLGRIND_READ_H
#define VGPROF_FORMATS_CALLGRIND_READ_H

#include "formats/text.h"
#include "profile/profile.h"

/* Whether the text begins as such a file does. */
bool callgrind_is_format_of(Text text);

/* Returns NULL, and the cause with its line, unless the whole text is sound. */
Profile *callgrind_read(Text text, GError **error);

#endif
