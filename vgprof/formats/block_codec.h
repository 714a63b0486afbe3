/* A profile's tables as comment lines of base64, and back. */
#ifndef VGPROF_FORMATS_BLOCK_CODEC_H
#define VGPROF_FORMATS_BLOCK_CODEC_H

#include <stdio.h>

#include "formats/text.h"
#include "profile/profile.h"

void block_encode(const Profile *profile, FILE *stream);

/* Returns NULL, and the cause, unless the lines hold a sound profile of that version. */
Profile *block_decode(Text encoded, uint64_t version, GError **error);

#endif
