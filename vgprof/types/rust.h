/* The blocks of Rust's standard containers and pointers, known by the names of the frames. */
#ifndef VGPROF_TYPES_RUST_H
#define VGPROF_TYPES_RUST_H

#include "types/frames.h"

/* Whether the current frame is a function of Rust's standard library. */
bool rust_has(const Frames *frames);

/* The name of the block, from the current frame outward, to be freed with g_free. Or NULL. */
char *rust_name_block(Frames *frames);

#endif
