/* Unsigned LEB128, as traces and profiles store their numbers: seven bits to a byte, lowest first.
 */
#ifndef VGPROF_RECORD_NUMBER_H
#define VGPROF_RECORD_NUMBER_H

#include <stdint.h>

/* Needs room for ten bytes. Returns the end. */
static inline uint8_t *number_pack(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

#endif
