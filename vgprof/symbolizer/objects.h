/* The ELF objects that raw records name. They stay open, with all that was read from them, so a
 * later record of the same run costs no reading. */
#ifndef VGPROF_SYMBOLIZER_OBJECTS_H
#define VGPROF_SYMBOLIZER_OBJECTS_H

#include "symbolizer/raw.h"
#include "symbols/object.h"

typedef struct ObjectCache ObjectCache;

typedef struct {
    const char *name; /* demangled; NULL if neither a symbol nor the DWARF has one */
    SymbolsPlace declared;
    bool is_user_code;
} ObjectFunction;

typedef struct OpenObject OpenObject;

ObjectCache *objects_new(void);
void objects_free(ObjectCache *cache);

/* The record's objects by their number, NULL for those in which nothing ran. Their debug
 * information for the functions that ran is read on all cores. Free the array with g_free. */
OpenObject **objects_open(ObjectCache *cache, const RawRecord *raw);

/* NULL if the object cannot be read. */
SymbolsObject *objects_symbols(const OpenObject *object);

const ObjectFunction *objects_find_function(OpenObject *object, const RawFunction *raw);

/* One line on why some or all of the object's debug information is not used, or NULL. */
const char *objects_problem(const OpenObject *object);

/* As symbols_object_locate, but quicker for the later records of a run. `object` may be NULL. */
SymbolsLocation objects_locate(OpenObject *object, uint64_t address);

#endif
