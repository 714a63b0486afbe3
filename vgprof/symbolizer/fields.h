/* The name of the field at an offset of a heap block, from the block's type and the DWARF of the
 * code that allocated it. It sees into arrays and into the nodes and storage of containers. */
#ifndef VGPROF_SYMBOLIZER_FIELDS_H
#define VGPROF_SYMBOLIZER_FIELDS_H

#include "symbolizer/typing.h"
#include "types/field.h"

typedef struct Fields Fields;

Fields *fields_new(const Naming *naming);
void fields_free(Fields *fields);

Directory *fields_directory(const Fields *fields);

/* Where the values of a class are in some blocks. All zeros if that is not known. */
typedef struct {
    Die *type;       /* or the function that makes a closure, if that has no struct */
    uint64_t start;  /* of the first */
    uint64_t stride; /* 0 if there is one */
} BlockShape;

/* The shape of blocks of `type` that `origin`, of `segment`, allocated. `size` is that of any one
 * of them. */
BlockShape fields_find_shape(Fields *fields, const RawSegment *segment, const RecordOrigin *origin,
                             BlockType type, uint64_t size);

/* The variable at an address of the record's `object`, as for directory_find_variable. NULL in a
 * library: to search its DWARF takes long, and tells its user little. */
Die *fields_find_variable(const Fields *fields, uint32_t object, uint64_t address,
                          bool is_thread_local);

/* In a D array the offset counts from the first element. */
Field fields_name(Fields *fields, const BlockShape *shape, uint64_t offset);

#endif
