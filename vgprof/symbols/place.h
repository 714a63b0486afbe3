/* A line of a source file. */
#ifndef VGPROF_SYMBOLS_PLACE_H
#define VGPROF_SYMBOLS_PLACE_H

#include <stdint.h>

typedef struct {
    const char *file; /* absolute if the compiler recorded its directory; NULL if unknown */
    uint32_t line;    /* 0 if unknown */
} SymbolsPlace;

#endif
