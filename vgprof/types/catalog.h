/* The classes, aliases and global variables that a unit describes, gathered when they are first
 * asked for. */
#ifndef VGPROF_TYPES_CATALOG_H
#define VGPROF_TYPES_CATALOG_H

#include "symbols/code.h"

typedef struct Catalog Catalog;

Catalog *catalog_new(void);
void catalog_free(Catalog *catalog);

/* The Dies of the classes of this size that the unit of `function` defines outside the standard
 * library, those local to functions other than `function` left out. Free with g_ptr_array_unref. */
GPtrArray *catalog_classes(Catalog *catalog, Die *function, uint64_t size);

/* The Dies of the typedefs and template parameters of this name, in `function` or outside any
 * function of its unit. Free with g_ptr_array_unref. */
GPtrArray *catalog_aliases(Catalog *catalog, Die *function, const char *name);

/* The type of the global variable at `address`, as the unit with this root knows it, or NULL.
 * `*start` becomes the variable's address. */
Die *catalog_global(Catalog *catalog, Code *code, Die *root, uint64_t address, uint64_t *start);

#endif
