/* Hashing for the collector's own tables. */
#ifndef VGPROF_TOOL_BASE_HASH_H
#define VGPROF_TOOL_BASE_HASH_H

#include <pub_tool_basics.h>

/* Multiplies by 2^64 over the golden ratio. The high bits of the result are the well mixed ones. */
static inline ULong hash_word(ULong key)
{
    return key * 0x9E3779B97F4A7C15;
}

#endif
