/* Which of a profile's fields is at each offset of a block or a variable. */
#ifndef VGPROF_SYMBOLIZER_FIELD_MAP_H
#define VGPROF_SYMBOLIZER_FIELD_MAP_H

#include "record/access.h"
#include "symbolizer/fields.h"

typedef struct FieldMap FieldMap;

/* Adds the fields of `shape`, whose class may be NULL, to the profile's `type`. */
FieldMap *field_map_new(Profile *profile, Directory *directory, uint32_t type, BlockShape shape);
void field_map_free(FieldMap *map);

/* Adds the accesses of `record` to the profile. `row` has all of their key but the field. `end` is
 * the size of the data if that is known, and otherwise 0. Returns the row that has their costs. */
uint32_t field_map_add(const FieldMap *map, const RecordAccess *record, ProfileAccess row,
                       uint64_t end);

/* Divides a run into RecordAccess entries of one offset each, which stands for all that have the
 * same fields. `end` is as above. Free with g_array_unref. */
GArray *field_map_split_run(const FieldMap *map, const RecordAccess *run, uint64_t end);

#endif
