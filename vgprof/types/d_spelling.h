/* D's compilers each spell a type in DWARF in their own way, and none as its TypeInfo does. */
#ifndef VGPROF_TYPES_D_SPELLING_H
#define VGPROF_TYPES_D_SPELLING_H

#include <stdbool.h>

/* Whether both may name one type: "app.Box!(app.Key, 2uL).Box" and "app.Box!(Key, 2LU)". */
bool d_spellings_agree(const char *one, const char *other);

#endif
