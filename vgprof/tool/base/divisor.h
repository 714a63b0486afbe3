/* The greatest common divisor of many numbers, taken one at a time. */
#ifndef VGPROF_TOOL_BASE_DIVISOR_H
#define VGPROF_TOOL_BASE_DIVISOR_H

#include <pub_tool_basics.h>

/* `divisor` is that of the numbers so far, or 0 at first. It is mostly a power of two or the only
 * number, and neither case needs a division. */
static inline ULong common_divisor_with(ULong divisor, ULong number)
{
    if (LIKELY((number == divisor) | !((number | divisor) & (divisor - 1))))
        return divisor;
    while (divisor) {
        const ULong rest = number % divisor;
        number = divisor;
        divisor = rest;
    }
    return number;
}

#endif
