/* What the unit tests of the collector share. Each is a program that exits with 0 if all is well.
 */
#ifndef UNIT_H
#define UNIT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);              \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

/* From 0 to `limit` - 1, and the same in every run. */
static inline uint64_t random_below(uint64_t limit)
{
    return ((uint64_t)random() << 31 | random()) % limit;
}

#endif
