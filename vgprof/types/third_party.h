/* The containers of abseil, Boost and Qt, known by the names of the frames. A name that is returned
 * is to be freed with g_free. */
#ifndef VGPROF_TYPES_THIRD_PARTY_H
#define VGPROF_TYPES_THIRD_PARTY_H

#include "types/frames.h"

/* Whether a function is abseil's or Boost's, whose containers use allocators. */
bool third_party_has(const Member *member);

/* If the current frame is of one of their containers, which asked its allocator for `element`: the
 * block's name, for which it may go further. Otherwise NULL. */
char *third_party_name_allocated(Frames *frames, const char *element);

/* Whether a function is one in which Qt allocates for its containers. */
bool third_party_is_in_qt(const Member *member);

/* The name of the block, from such a frame outward. Or NULL. */
char *third_party_name_in_qt(Frames *frames);

#endif
