/* The sizes of a set of blocks. */
#ifndef VGPROF_TYPES_SIZES_H
#define VGPROF_TYPES_SIZES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t smallest;
    uint64_t largest;
    uint64_t common_divisor;
    bool are_varied; /* among all the blocks of the same stack, not only these */
} TypesSizes;

#endif
