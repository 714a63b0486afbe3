/* The stack block: a whole profile, compressed, as comment lines at the end of a callgrind file. */
#ifndef VGPROF_FORMATS_BLOCK_H
#define VGPROF_FORMATS_BLOCK_H

#include <stdio.h>

#include "formats/text.h"
#include "profile/profile.h"

/* The line for the file's header that promises a block, so that a cut file is known as such. */
void block_announce(FILE *stream);
void block_write(const Profile *profile, FILE *stream);

/* Whether the header of the callgrind file `text` promises a block. */
bool block_is_announced(Text text);

/* The profile in the block of the callgrind file `text`, or NULL and the cause. */
Profile *block_read(Text text, GError **error);

#endif
