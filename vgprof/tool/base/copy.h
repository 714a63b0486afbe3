/* Copies long runs of bytes. The core's memcpy goes byte by byte unless both ends are aligned. */
#ifndef VGPROF_TOOL_BASE_COPY_H
#define VGPROF_TOOL_BASE_COPY_H

#include <pub_tool_basics.h>

/* The two ranges do not overlap. */
static inline void copy_bytes(void *to, const void *from, SizeT size)
{
    enum { LONG_STEP = 32, SHORT_STEP = 8 };
    SizeT done = 0;
    for (; size - done >= LONG_STEP; done += LONG_STEP)
        __builtin_memcpy((UChar *)to + done, (const UChar *)from + done, LONG_STEP);
    for (; size - done >= SHORT_STEP; done += SHORT_STEP)
        __builtin_memcpy((UChar *)to + done, (const UChar *)from + done, SHORT_STEP);
    for (; done < size; done++)
        ((UChar *)to)[done] = ((const UChar *)from)[done];
}

#endif
