/* The ELF objects whose code the program has mapped, and where. An object is read when it is first
 * mapped and stays known after it is unmapped, so that its counts keep their names. */
#ifndef VGPROF_TOOL_OBJECT_H
#define VGPROF_TOOL_OBJECT_H

#include "tool/code/layout.h"

typedef struct {
    UInt id;
    RecordObject record;
    const HChar *path;
    const HChar *debug_path; /* or NULL */
    Layout layout;
} Object;

typedef struct {
    Addr start;
    Addr end;
    Addr bias;      /* run-time address minus ELF address */
    Object *object; /* NULL for a file that is not ELF */
} Mapping;

/* The mapping of a file that holds this code address, or NULL. Valid until the next call here. */
const Mapping *object_mapping_at(Addr address);

/* The nearest mapping of an object with this inode, for an address in its data; or NULL. A gap of
 * any size may lie between the two. */
const Mapping *object_code_near(ULong inode, Addr address);

/* Ids go from 1 to the count, in the order in which the objects were first mapped. NULL for 0. */
UInt object_count(void);
const Object *object_with_id(UInt id);

/* Drops the mappings that overlap the range, and tells whether there were any. */
Bool object_forget_mappings(Addr start, SizeT size);

static inline Bool object_has_dwarf(const Object *object)
{
    return object && (object->record.flags & RECORD_OBJECT_DWARF);
}

/* Whether a loader maps the program's libraries, its libc among them. */
Bool object_program_is_dynamic(void);

/* Whether neither the program nor a debug file of it has a full symbol table. */
Bool object_program_is_stripped(void);

void object_record_all(void);

/* The descriptor that the program is about to map. */
void object_note_mapped_descriptor(Int fd);

#endif
