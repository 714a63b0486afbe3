/* Weighs the clues against the blocks' sizes and each other. In doubt there is no type. */
#ifndef VGPROF_TYPES_VERDICT_H
#define VGPROF_TYPES_VERDICT_H

#include "types/catalog.h"
#include "types/clues.h"
#include "types/sizes.h"

typedef struct {
    const char *name; /* NULL if there is no type */
    bool is_array;
    Evidence evidence;
} Verdict;

/* `seen` is what the blocks themselves showed, or NULL. */
Verdict verdict_reach(Catalog *catalog, const Clues *clues, const Clue *seen, TypesSizes sizes);

#endif
