/* Weighs the clues against the blocks' sizes and each other. In doubt there is no type. */
#ifndef VGPROF_TYPES_VERDICT_H
#define VGPROF_TYPES_VERDICT_H

#include "types/catalog.h"
#include "types/clues.h"
#include "types/sizes.h"

/* `seen` is what the blocks themselves showed, or NULL. */
Verdict verdict_reach(Catalog *catalog, const Clues *clues, const Clue *seen, TypesSizes sizes);

#endif
