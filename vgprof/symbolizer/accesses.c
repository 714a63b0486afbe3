#include "config.h"

#include "symbolizer/accesses.h"

#include "symbolizer/field_map.h"
#include "symbols/demangle.h"
#include "types/layout.h"

/* Where in the profile an instruction ran, in one node of the segment. */
typedef struct {
    uint64_t instruction;
    uint32_t object;
    uint32_t node;
    uint32_t context;
    uint32_t location;
} Accessor;

/* The blocks of one origin and size class in the segment. */
typedef struct {
    uint32_t origin_id;
    uint32_t size_class;
    const RecordOrigin *origin;
    BlockType type; /* none if they differ */
    uint64_t smallest;
    uint64_t largest;
    const FieldMap *map; /* NULL until it is needed, as is the next */
    ProfileHeapRow place;
} Blocks;

typedef struct {
    BlockShape shape;
    uint64_t type;
    FieldMap *map;
} KnownMap;

/* Accesses whose blocks have had no tally yet. */
typedef struct {
    const RecordAccess *record;
    uint32_t context;
    uint32_t location;
} Pending;

struct Accesses {
    Naming *naming;
    Heap *heap;
    Fields *fields;
    int events[2][3]; /* by whether it writes: all, first-level misses, last-level misses */
    TABLE(KnownMap) maps;
    const FieldMap **of_variable;
    const FieldMap *of_kind[RECORD_DATA_KINDS];
    GArray *pending;
    /* The rest is of the segment being added. */
    const RawSegment *segment;
    const uint32_t *contexts;
    TABLE(Accessor) accessors;
    TABLE(Blocks) blocks;
};

Accesses *accesses_new(Naming *naming, Heap *heap)
{
    static const char *const names[2][3] = {{"Dr", "D1mr", "DLmr"}, {"Dw", "D1mw", "DLmw"}};
    Accesses *const accesses = g_new(Accesses, 1);
    *accesses = (Accesses){.naming = naming,
                           .heap = heap,
                           .fields = fields_new(naming),
                           .of_variable = g_new0(const FieldMap *, naming->raw->variables.count),
                           .pending = g_array_new(false, false, sizeof(Pending))};
    for (size_t writes = 0; writes < G_N_ELEMENTS(names); writes++)
        for (size_t level = 0; level < G_N_ELEMENTS(names[0]); level++)
            accesses->events[writes][level] =
                profile_find_event(naming->profile, names[writes][level]);
    TABLE_INIT(accesses->maps, offsetof(KnownMap, map));
    return accesses;
}

/* ---- What the data is ---- */

static const FieldMap *find_map(Accesses *accesses, uint32_t type, BlockShape shape)
{
    const uint32_t id = table_intern(&accesses->maps.any, &(KnownMap){shape, type, NULL});
    KnownMap *const known = &accesses->maps.at[id];
    if (!known->map)
        known->map = field_map_new(accesses->naming->profile, fields_directory(accesses->fields),
                                   type, shape);
    return known->map;
}

static const FieldMap *find_named_map(Accesses *accesses, const char *name, BlockShape shape)
{
    Profile *const profile = accesses->naming->profile;
    return find_map(accesses, profile_intern_name(profile, &profile->types.any, name), shape);
}

static const FieldMap *find_map_of_kind(Accesses *accesses, RecordDataKind kind)
{
    static const char *const names[RECORD_DATA_KINDS] = {
        [RECORD_IN_STACK] = "(stack)", [RECORD_IN_OTHER] = "(other memory)"};
    if (!accesses->of_kind[kind])
        accesses->of_kind[kind] = find_named_map(accesses, names[kind], (BlockShape){0});
    return accesses->of_kind[kind];
}

static BlockShape find_shape_of_variable(const Accesses *accesses, const RecordVariable *variable)
{
    Directory *const directory = fields_directory(accesses->fields);
    Die *const found = variable->size ? fields_find_variable(accesses->fields, variable->object,
                                                             variable->address, false)
                                      : NULL;
    Die *type = directory_define(directory, die_type(found));
    const bool is_array = die_tag(type) == DW_TAG_array_type;
    for (int depth = 0; die_tag(type) == DW_TAG_array_type && depth < DIE_DEPTH_LIMIT; depth++)
        type = directory_define(directory, die_type(type));
    return (BlockShape){type, 0, is_array ? layout_size(type) : 0};
}

static const FieldMap *find_map_of_variable(Accesses *accesses, uint32_t id)
{
    if (accesses->of_variable[id])
        return accesses->of_variable[id];
    const RawRecord *const raw = accesses->naming->raw;
    const RawVariable *const variable = &raw->variables.at[id];
    const bool is_named = *variable->symbol;
    /* Two builds that are compared often have different names. */
    const RawObject *const object = &raw->objects.at[variable->record->object];
    const bool is_program = object->record->flags & RECORD_OBJECT_PROGRAM;
    g_autofree char *subject = is_named     ? symbols_demangle_variable(variable->symbol)
                               : is_program ? g_strdup("the program")
                                            : g_path_get_basename(object->path);
    g_autofree char *name = g_strdup_printf(is_named ? "%s (global)" : "(data of %s)", subject);
    return accesses->of_variable[id] =
               find_named_map(accesses, name, find_shape_of_variable(accesses, variable->record));
}

static void index_blocks(Accesses *accesses, Table *origins)
{
    RawCursor tallies = {.array = &accesses->segment->tallies};
    for (const RecordTally *tally; (tally = raw_next(&tallies));) {
        const RecordOrigin *const origin = table_row(origins, table_find(origins, &tally->origin));
        const BlockType type =
            heap_find_type(accesses->heap, accesses->segment, accesses->contexts, origin, tally);
        const Blocks first = {.origin_id = tally->origin,
                              .size_class = heap_size_class(tally->largest),
                              .origin = origin,
                              .type = type,
                              .smallest = tally->smallest};
        const uint32_t id = table_intern(&accesses->blocks.any, &first);
        Blocks *const blocks = &accesses->blocks.at[id];
        if (!blocks->origin)
            *blocks = first;
        if (blocks->type.type != type.type || blocks->type.header_size != type.header_size)
            blocks->type = (BlockType){0};
        blocks->smallest = MIN(blocks->smallest, tally->smallest);
        blocks->largest = MAX(blocks->largest, tally->largest);
    }
}

static void describe_blocks(Accesses *accesses, Blocks *blocks)
{
    const BlockShape shape = fields_find_shape(accesses->fields, accesses->segment, blocks->origin,
                                               blocks->type, blocks->smallest);
    blocks->map = find_map(accesses, blocks->type.type, shape);
    heap_charge(accesses->heap, accesses->contexts[blocks->origin->node], &blocks->place);
}

/* ---- Accesses ---- */

static void charge_whole(const Accesses *accesses, const FieldMap *map, const RecordAccess *record,
                         ProfileAccess row, uint64_t end)
{
    const uint32_t id = field_map_add(map, record, row, end);
    const int *const events = accesses->events[record->flags & RECORD_ACCESS_WRITES];
    const uint64_t costs[] = {record->count, record->first_level_misses, record->last_level_misses};
    for (size_t level = 0; level < G_N_ELEMENTS(costs); level++)
        if (record->flags & RECORD_ACCESS_IS_SIMULATED && events[level] >= 0)
            columns_add(&accesses->naming->profile->access_costs, events[level], id, costs[level]);
}

static void charge(const Accesses *accesses, const FieldMap *map, const RecordAccess *record,
                   ProfileAccess row, uint64_t end)
{
    if (!(record->flags & RECORD_ACCESS_IS_RUN)) {
        charge_whole(accesses, map, record, row, end);
        return;
    }
    g_autoptr(GArray) parts = field_map_split_run(map, record, end);
    for (guint i = 0; i < parts->len; i++)
        charge_whole(accesses, map, &g_array_index(parts, RecordAccess, i), row, end);
}

static void add_to_blocks(Accesses *accesses, Pending access)
{
    const RecordAccess *const record = access.record;
    const Blocks key = {.origin_id = record->owner, .size_class = record->size_class};
    Blocks *const blocks = &accesses->blocks.at[table_find(&accesses->blocks.any, &key)];
    if (!blocks->origin) {
        g_array_append_val(accesses->pending, access);
        return;
    }
    if (!blocks->map)
        describe_blocks(accesses, blocks);
    const ProfileAccess row = {.context = access.context,
                               .location = access.location,
                               .origin_context = blocks->place.context,
                               .origin_location = blocks->place.location,
                               .heap = blocks->origin->heap,
                               .size_class = blocks->size_class};
    charge(accesses, blocks->map, record, row,
           blocks->smallest == blocks->largest ? blocks->largest : 0);
}

static Pending locate(Accesses *accesses, const RecordAccess *record)
{
    const Accessor key = {record->instruction, record->object, record->node, 0, 0};
    const uint32_t id = table_intern(&accesses->accessors.any, &key);
    Accessor *const accessor = &accesses->accessors.at[id];
    if (!accessor->context) {
        Naming *const naming = accesses->naming;
        const RecordNode *const node = raw_entry(&accesses->segment->nodes, record->node);
        const bool has_line =
            record->object &&
            naming->raw->functions.at[node->function].record->object == record->object;
        const NamedPlace place =
            has_line ? naming_locate(naming, record->object, record->instruction, &(uint64_t){0})
                     : (NamedPlace){0};
        accessor->context =
            naming_enter_inlined(naming, accesses->contexts[record->node], place.inlined);
        accessor->location = place.location;
    }
    return (Pending){record, accessor->context, accessor->location};
}

static void add_outside_blocks(Accesses *accesses, Pending access, RecordDataKind kind)
{
    const RecordAccess *const record = access.record;
    const ProfileAccess row = {.context = access.context, .location = access.location};
    if (kind == RECORD_IN_VARIABLE)
        charge(accesses, find_map_of_variable(accesses, record->owner), record, row,
               accesses->naming->raw->variables.at[record->owner].record->size);
    else
        charge(accesses, find_map_of_kind(accesses, kind), record, row, 0);
}

void accesses_add_segment(Accesses *accesses, const RawSegment *segment, const uint32_t *contexts)
{
    if (!segment->accesses.count && !accesses->pending->len)
        return;
    accesses->segment = segment;
    accesses->contexts = contexts;
    TABLE_INIT(accesses->accessors, offsetof(Accessor, context));
    TABLE_INIT(accesses->blocks, offsetof(Blocks, origin));
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    index_blocks(accesses, &origins);

    g_autoptr(GArray) earlier = accesses->pending;
    accesses->pending = g_array_new(false, false, sizeof(Pending));
    for (guint i = 0; i < earlier->len; i++)
        add_to_blocks(accesses, g_array_index(earlier, Pending, i));
    RawCursor records = {.array = &segment->accesses};
    for (const RecordAccess *record; (record = raw_next(&records));) {
        if (record->kind == RECORD_IN_BLOCK)
            add_to_blocks(accesses, locate(accesses, record));
        else
            add_outside_blocks(accesses, locate(accesses, record), record->kind);
    }
    table_clear(&accesses->accessors.any);
    table_clear(&accesses->blocks.any);
}

void accesses_finish(Accesses *accesses)
{
    for (guint i = 0; i < accesses->pending->len; i++)
        add_outside_blocks(accesses, g_array_index(accesses->pending, Pending, i), RECORD_IN_OTHER);
    for (uint32_t id = 1; id < accesses->maps.count; id++)
        field_map_free(accesses->maps.at[id].map);
    table_clear(&accesses->maps.any);
    g_array_unref(accesses->pending);
    g_free((void *)accesses->of_variable);
    fields_free(accesses->fields);
    g_free(accesses);
}
