/* Source files and lines: a unit's line table, and the places that its entries name.
 * Each unit's files and lines are read once, when they are first needed. */
#ifndef VGPROF_SYMBOLS_LINES_H
#define VGPROF_SYMBOLS_LINES_H

#include "symbols/die.h"
#include "symbols/place.h"

typedef struct Lines Lines;

Lines *lines_new(DebugInfo *info);
void lines_free(Lines *lines);

/* The place of `address` in the unit of `die`. Lowers `*end` to where that changes. */
SymbolsPlace lines_find(Lines *lines, Die *die, uint64_t address, uint64_t *end);

SymbolsPlace lines_declaration_of(Lines *lines, Die *die);
SymbolsPlace lines_call_of(Lines *lines, Die *inlined_call);

#endif
