/* The types that the source names after `new`, if the source file is there.
 *
 * Some allocations compile to the same code and DWARF: `new Base`, and `new Derived` for a class
 * that adds nothing and is named nowhere else. The source may have been edited since the build, so
 * it never gives a type by itself. It only rules out types that the binary suggests. */
#ifndef VGPROF_TYPES_NEW_EXPRESSION_H
#define VGPROF_TYPES_NEW_EXPRESSION_H

#include "symbols/place.h"
#include "types/catalog.h"
#include "types/clues.h"

/* The files that have been read. */
typedef struct NewExpressions NewExpressions;

NewExpressions *new_expressions_new(void);
void new_expressions_free(NewExpressions *expressions);

/* The names on that line, without scopes and template arguments: "Ring*" for `new ns::Ring<5>
 * *[n]`. NULL if there are none, or one cannot be read. They live as long as `expressions`. */
const char *const *new_expressions_at(NewExpressions *expressions, SymbolsPlace place);

/* Whether one of those names is that of the clue's type, or an alias of it in `function`. */
bool new_expressions_name(const char *const *names, const Clue *clue, Catalog *catalog,
                          Die *function);

#endif
