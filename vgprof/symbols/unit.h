/* The units of an object's DWARF, wherever they are kept: in its debug file, in the file that dwz
 * shares among objects, or in the .dwo and .dwp files of split DWARF.
 *
 * No function here or in the modules above fails loudly. What cannot be read is absent, and the
 * first cause is kept for debug_info_problem. Everything lives as long as the DebugInfo. */
#ifndef VGPROF_SYMBOLS_UNIT_H
#define VGPROF_SYMBOLS_UNIT_H

#include "symbols/range_map.h"
#include "symbols/reader.h"

typedef struct DebugInfo DebugInfo;
typedef struct UnitFile UnitFile;

typedef struct Unit {
    DebugInfo *info;
    UnitFile *file;
    Image *image;
    uint64_t offset; /* in .debug_info */
    Bytes bytes;
    struct Unit *skeleton; /* of a split unit: its part in the object, with lines and addresses */
    bool is_listed;        /* .debug_aranges has its addresses */
    bool is_broken;

    /* Set by unit_open. */
    Dwarf_Debug handle; /* sees this unit alone, at offset 0 */
    Reader *reader;
    uint64_t root_offset;
    uint64_t split_id;
    uint16_t version;
    uint16_t offset_size;

    /* For symbols/die.h. */
    struct Die *root;
    struct Die *held;   /* the entry last read, */
    Dwarf_Die held_raw; /* as libdwarf has it */
} Unit;

/* Reads nothing yet. `image` must outlive the result. `object_path` is the object that it
 * describes, beside which split files may lie. */
DebugInfo *debug_info_new(Image *image, const char *object_path);
void debug_info_free(DebugInfo *info);

/* Zeroed memory, and the one copy of a string (NULL for NULL). */
void *debug_info_allocate(DebugInfo *info, size_t size);
const char *debug_info_intern(DebugInfo *info, const char *text);

/* For symbols/die.h: memory that starts zeroed, and is the same at each call. */
void *debug_info_scratch(DebugInfo *info, size_t size);

const char *debug_info_problem(const DebugInfo *info);

/* The units in the debug file itself. */
Unit *debug_info_units(DebugInfo *info, size_t *count);

/* Adds what .debug_aranges lists to a map from addresses to units. */
void debug_info_map_listed_units(DebugInfo *info, RangeMap *map);

/* Makes the handle, if there is none. False if the unit cannot be read. */
bool unit_open(Unit *unit);

/* Gives back the memory of the handle until it is next needed. */
void unit_close(Unit *unit);

/* Whether a libdwarf call succeeded. Notes its error, if any, and frees it. */
bool unit_check(Unit *unit, int result, Dwarf_Error *error);

/* Notes damage that libdwarf did not see. */
void unit_report(Unit *unit, const char *cause);

/* The unit that holds an offset of .debug_info, in this unit's file or in dwz's. Or NULL. */
Unit *unit_find_neighbour(Unit *unit, uint64_t offset);
Unit *unit_find_shared(Unit *unit, uint64_t offset);

/* A string in dwz's file, or NULL. */
const char *unit_find_shared_string(Unit *unit, uint64_t offset);

/* The other half of a skeleton unit that names `path` in `directory`, open. Or NULL. */
Unit *unit_find_split(Unit *skeleton, const char *directory, const char *path);

/* A section of the unit's file; in a .dwp file, the unit's share of it. */
Bytes unit_section(Unit *unit, Section section);

#endif
