#include "config.h"

#include "types/allocator.h"

#include <string.h>

AllocatorForm allocator_form_of(const char *symbol)
{
    /* The first row whose text is in the symbol counts. */
    static const struct {
        const char *part;
        AllocatorForm form;
    } FAMILIES[] = {
        {"posix_memalign", {2, .stores_result = true}},
        {"memalign", {.size = 1}},
        {"aligned_alloc", {.size = 1}},
        {"reallocarray", {1, .has_factor = true}},
        {"recalloc", {1, .has_factor = true}},
        {"reallocn", {1, .has_factor = true}},
        {"mallocn", {0, .has_factor = true}},
        {"realloc", {.size = 1}},
        {"rallocx", {.size = 1}},
        {"xallocx", {.size = 1}},
        {"calloc", {0, .has_factor = true}},
        {"", {.size = 0}},
    };
    size_t family = 0;
    while (!strstr(symbol, FAMILIES[family].part))
        family++;
    AllocatorForm form = FAMILIES[family].form;
    /* These take their heap first. */
    form.size += strstr(symbol, "heap_") != NULL;
    return form;
}
