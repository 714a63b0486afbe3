/* A raw record (see record/record.h), laid out for reading. */
#ifndef VGPROF_SYMBOLIZER_RAW_H
#define VGPROF_SYMBOLIZER_RAW_H

#include <glib.h>
#include <stdbool.h>

#include "profile/table.h"
#include "record/access.h"
#include "record/holders.h"
#include "symbolizer/raw_nodes.h"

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
    RawNodes packed_nodes;
    RawArray nodes; /* can be read only while the segment is the loaded one */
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
    const RecordTrace *head;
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
    RawNodeBuffer *node_buffer;
    GMappedFile *file;
} RawRecord;

/* Types and wrappers are read only from such code, with or without --dump-instr=yes. */
static inline bool raw_has_dwarf(const RawRecord *raw, uint32_t object)
{
    return object && raw->objects.at[object].record->flags & RECORD_OBJECT_DWARF;
}

/* A record of the chunks in `bytes`, whose references are not checked yet: raw_open.h does that.
 * `file` is NULL, or has the bytes and is taken over. NULL, and the cause, if they are no record.
 */
RawRecord *raw_lay_out(GMappedFile *file, const char *bytes, size_t size, GError **error);

/* Makes the segment's nodes readable, in place of those of the one that was loaded before. */
void raw_load_segment(const RawRecord *raw, const RawSegment *segment);
/* Frees the memory of the loaded segment's nodes. */
void raw_unload_segment(const RawRecord *raw);

/* Gives the memory of the trace back to the system, if called for each block in turn. */
void raw_release_trace(const RawRecord *raw, uint32_t id);

void raw_free(RawRecord *raw);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RawRecord, raw_free)

/* A segment's origins by their id: a table of RecordOrigin for table_find. */
void raw_index_origins(const RawSegment *segment, Table *origins);

#endif
