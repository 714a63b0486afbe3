/* The sizes of a set of blocks. */
#ifndef VGPROF_TYPES_SIZES_H
#define VGPROF_TYPES_SIZES_H

#include <stdint.h>

typedef struct {
    uint64_t smallest;
    uint64_t largest;
    uint64_t common_divisor;
    /* What divides all differences in size among these blocks and the others with the same clues;
     * 0 if they have one size. */
    uint64_t step;
} TypesSizes;

#endif
