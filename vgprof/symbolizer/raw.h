/* A raw record (see record/record.h), checked and laid out for reading.
 *
 * Every reference in a RawRecord is in range, and of the kind that record.h promises. */
#ifndef VGPROF_SYMBOLIZER_RAW_H
#define VGPROF_SYMBOLIZER_RAW_H

#include <glib.h>
#include <stdbool.h>

#include "profile/table.h"
#include "record/access.h"
#include "record/holders.h"

/* The entries of all "many" chunks of one kind. They stay where they are in the file. */
typedef struct {
    GArray *spans; /* NULL if there are no entries */
    uint32_t count;
    uint32_t entry_size;
    bool is_mapped;
} RawArray;

/* Entries are numbered from 1 to `count`. */
const void *raw_entry(const RawArray *array, uint32_t number);

/* Gives the memory that reading entries has taken back to the system. They can still be read. */
void raw_release(const RawArray *array);

/* Goes through an array, giving the memory behind it back to the system. */
typedef struct {
    const RawArray *array;
    uint32_t number; /* of the entry last returned */
    uint32_t span;
    const char *next;
    const char *end;
} RawCursor;

/* The next entry, or NULL. A cursor starts as {.array = array}. */
const void *raw_next(RawCursor *cursor);

typedef struct {
    const RecordObject *record;
    const char *path;
    const char *debug_path;
} RawObject;

typedef struct {
    const RecordFunction *record;
    const char *symbol;
    bool is_used; /* by a node, a count or a jump */
} RawFunction;

typedef struct {
    const RecordThread *record;
    const char *name;
} RawThread;

typedef struct {
    const RecordTypeName *record;
    const char *text;
} RawTypeName;

typedef struct {
    RawArray nodes;
    RawArray origins;
    RawArray tallies;
    RawArray node_costs;
    RawArray counts;
    RawArray tally_costs;
    RawArray level_changes;
    RawArray mappers;
    RawArray depths;
    RawArray accesses;
    bool has_members; /* among its nodes */
} RawSegment;

typedef struct {
    const RecordRoot *record;
    const char *symbol;
} RawRoot;

typedef struct {
    const RecordHolderTree *record;
    RawArray holders;
} RawHolderTree;

typedef struct {
    const RecordVariable *record;
    const char *symbol;
} RawVariable;

/* Its events are not checked. */
typedef struct {
    const uint8_t *bytes;
    uint32_t size;
    uint32_t segment; /* that its heap events refer to; a damaged record may lack it */
    bool has_heap_events;
} RawTraceBlock;

typedef struct {
    const RecordProcess *process;
    const RecordFootprint *footprint; /* or NULL */
    const char *output;               /* or NULL */
    const char *trigger;
    const RecordCache *caches; /* by RecordCacheLevel; or NULL */
    TABLE(const char *) arguments;
    TABLE(const char *) alloc_fns;
    TABLE(const char *) notes;
    TABLE(const char *) code_events;
    TABLE(const char *) heap_events;
    TABLE(RawObject) objects;
    TABLE(RawFunction) functions;
    TABLE(RawThread) threads;
    TABLE(RawTypeName) type_names;
    TABLE(RawSegment) segments;
    TABLE(RawTraceBlock) trace;
    TABLE(RawVariable) variables;
    TABLE(RawRoot) roots;
    TABLE(RawHolderTree) holder_trees;
    RawArray block_kinds;
    RawArray sites;
    RawArray stretches;
    uint64_t *stretch_runs; /* by stretch, over all nodes */
    RawArray stretch_costs;
    RawArray jumps;
    RawArray timeline;
    uint64_t boehm_collections;
    uint64_t cost_sum;
    GMappedFile *file;
} RawRecord;

/* Types and wrappers are read only from such code, with or without --dump-instr=yes. */
static inline bool raw_has_dwarf(const RawRecord *raw, uint32_t object)
{
    return object && raw->objects.at[object].record->flags & RECORD_OBJECT_DWARF;
}

/* These return NULL, and the cause, unless the whole record is sound. */
RawRecord *raw_open(const char *path, GError **error);
/* `bytes` is aligned to RECORD_ALIGNMENT, and outlives the result. */
RawRecord *raw_parse(const char *bytes, size_t size, GError **error);

/* Gives the memory of the trace back to the system, if called for each block in turn. */
void raw_release_trace(const RawRecord *raw, uint32_t id);

void raw_free(RawRecord *raw);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawRecord, raw_free)

/* A segment's origins by their id: a table of RecordOrigin for table_find. */
void raw_index_origins(const RawSegment *segment, Table *origins);

#endif
