/* How an allocator is called, as far as its symbol tells. */
#ifndef VGPROF_TYPES_ALLOCATOR_H
#define VGPROF_TYPES_ALLOCATOR_H

#include <stdbool.h>

typedef struct {
    unsigned size;      /* the position of that argument, from 0 */
    bool has_factor;    /* the next argument multiplies it */
    bool stores_result; /* through its first argument */
} AllocatorForm;

AllocatorForm allocator_form_of(const char *symbol);

#endif
