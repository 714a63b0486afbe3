/* Unsigned LEB128, as traces and profiles store their numbers: seven bits to a byte, lowest first.
 */
#ifndef VGPROF_RECORD_NUMBER_H
#define VGPROF_RECORD_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

/* Needs room for ten bytes. Returns the end. */
static inline uint8_t *number_pack(uint8_t *at, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at = (uint8_t)number;
    return at + 1;
}

/* Moves `*at` past the number. Returns false if it is cut short or too long. */
static inline bool number_unpack(const uint8_t **at, const uint8_t *end, uint64_t *number)
{
    if (__builtin_expect(*at < end && **at < 0x80, 1)) {
        *number = *(*at)++;
        return true;
    }
    *number = 0;
    for (unsigned shift = 0; shift < 64 && *at < end; shift += 7) {
        const uint8_t byte = *(*at)++;
        *number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

#endif
