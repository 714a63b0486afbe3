#include "tool/heap/mapper.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/recorder.h"
#include "tool/calls/segment.h"

struct Mapper {
    struct Mapper *next; /* these two are the hash table's */
    UWord key;
    NodeRef node;
    Bool maps_stack;
    RecordMemoryUse use;
    ULong bytes;
    ULong at_peak; /* if that is still the one with `peak_number`; otherwise it is `bytes` */
    ULong peak_number;
};

static VgHashTable *mappers;
static ULong peak_number;
static Bool is_dumping;

static UWord key_of(NodeRef node, Bool maps_stack)
{
    return (UWord)node << 1 | maps_stack;
}

static RecordMemoryUse find_use(const Node *node, Bool maps_stack)
{
    if (maps_stack)
        return RECORD_FOR_STACKS;
    for (; node && node->kind != RECORD_ROOT; node = node_at(node->parent))
        if (code_is_allocator(node->function))
            return RECORD_FOR_ALLOCATOR;
    return RECORD_FOR_PROGRAM;
}

Mapper *mapper_running(Bool maps_stack)
{
    const NodeRef node = node_ref(tree_running());
    Mapper *mapper = VG_(HT_lookup)(mappers, key_of(node, maps_stack));
    if (mapper)
        return mapper;
    mapper = VG_(malloc)("vgprof.mapper", sizeof *mapper);
    *mapper = (Mapper){.key = key_of(node, maps_stack),
                       .node = node,
                       .maps_stack = maps_stack,
                       .use = find_use(node_at(node), maps_stack)};
    VG_(HT_add_node)(mappers, mapper);
    segment_charge(sizeof *mapper);
    return mapper;
}

RecordMemoryUse mapper_use(const Mapper *mapper)
{
    return mapper->use;
}

static ULong bytes_at_peak(const Mapper *mapper)
{
    return mapper->peak_number == peak_number ? mapper->at_peak : mapper->bytes;
}

void mapper_add(Mapper *mapper, Long bytes)
{
    mapper->at_peak = bytes_at_peak(mapper);
    mapper->peak_number = peak_number;
    mapper->bytes += bytes;
}

void mapper_note_peak(void)
{
    peak_number++;
}

/* ---- Segments ---- */

static void prepare_dump(void)
{
    is_dumping = True;
}

/* These figures do not add up over segments, so only a dump's last one has them. */
static void record_all(void)
{
    VG_(HT_ResetIter)(mappers);
    for (const Mapper *mapper; is_dumping && (mapper = VG_(HT_Next)(mappers));) {
        const RecordMapper record = {tree_number(node_at(mapper->node)), mapper->use, mapper->bytes,
                                     bytes_at_peak(mapper)};
        if (record.bytes || record.peak_bytes)
            recorder_add_item(RECORD_MAPPERS, &record, sizeof record);
    }
    is_dumping = False;
}

static void drop_finished(void)
{
    VG_(HT_ResetIter)(mappers);
    for (Mapper *mapper; (mapper = VG_(HT_Next)(mappers));) {
        if (!mapper->bytes && !bytes_at_peak(mapper)) {
            VG_(HT_remove_at_Iter)(mappers);
            VG_(free)(mapper);
        }
    }
}

static void visit_nodes(NodeVisitor *visit)
{
    VG_(HT_ResetIter)(mappers);
    for (Mapper *mapper; (mapper = VG_(HT_Next)(mappers));)
        visit(&mapper->node);
}

static void reindex(void)
{
    UInt count;
    VgHashNode **const all = VG_(HT_to_array)(mappers, &count);
    for (UInt i = 0; i < count; i++)
        VG_(HT_remove)(mappers, all[i]->key);
    for (UInt i = 0; i < count; i++) {
        Mapper *const mapper = (Mapper *)all[i];
        mapper->key = key_of(mapper->node, mapper->maps_stack);
        VG_(HT_add_node)(mappers, mapper);
    }
    VG_(free)((void *)all);
}

void mapper_init(void)
{
    static const Feature feature = {.prepare_dump = prepare_dump};
    feature_register(&feature);
    segment_add_user(&(NodeUser){NULL, record_all, drop_finished, visit_nodes, reindex});
    mappers = VG_(HT_construct)("vgprof.mapper");
}
