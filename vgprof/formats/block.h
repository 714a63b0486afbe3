/* The stack block: a whole profile, compressed, as comment lines at the end of a callgrind file. */
#ifndef VGPROF_FORMATS_BLOCK_H
#define VGPROF_FORMATS_BLOCK_H

#include <stdio.h>

#include "formats/text.h"
#include "profile/profile.h"

#define BLOCK_ANNOUNCEMENT "# vgprof block version:"
#define BLOCK_BEGIN "# vgprof block begins"
#define BLOCK_END "# vgprof block ends"

/* The line for the file's header that promises a block, so that a cut file is known as such. */
void block_announce(FILE *stream);

/* Starts to make the block in another thread, which only reads `profile`. */
typedef struct BlockJob BlockJob;
BlockJob *block_start(const Profile *profile);
/* Writes the block, after the digest of a large profile, and frees `job`. */
void block_finish(BlockJob *job, FILE *stream);

/* Whether the header of the callgrind file `text` promises a block. */
bool block_is_announced(Text text);

/* The profile in the block of the callgrind file `text`, or NULL and the cause. A file of several
 * parts has a block for each, and they are added up. */
Profile *block_read(Text text, GError **error);

/* The digest (see profile/digest.h) of the callgrind file `text`. NULL unless this release wrote
 * one, and the block is just as it was then. */
Profile *block_read_digest(Text text);

#endif
