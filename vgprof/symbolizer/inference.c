#include "config.h"

#include "symbolizer/inference.h"

/* The blocks of all stacks that have the same clues. */
typedef struct {
    const Clues *clues;
    uint64_t size; /* of some block */
    uint64_t step; /* as in TypesSizes */
} Family;

typedef struct {
    uint32_t origin;
    uint32_t family;
} Membership;

struct Inference {
    const Naming *naming;
    Typer *typer;
    GPtrArray *executions; /* by the record's objects; NULL before the first segment */
    TABLE(Family) families;
    const RawSegment *segment;
    TABLE(Membership) memberships; /* of that segment */
};

Inference *inference_new(const Naming *naming)
{
    Inference *const inference = g_new(Inference, 1);
    *inference = (Inference){.naming = naming, .typer = typer_new()};
    TABLE_INIT(inference->families, sizeof(Clues *));
    TABLE_INIT(inference->memberships, sizeof(uint32_t));
    return inference;
}

void inference_free(Inference *inference)
{
    typer_free(inference->typer);
    g_clear_pointer(&inference->executions, g_ptr_array_unref);
    table_clear(&inference->families.any);
    table_clear(&inference->memberships.any);
    g_free(inference);
}

typedef struct {
    const Inference *inference;
    const RecordNode *callee;
} Cursor;

static Cursor cursor_at(const Inference *inference, uint32_t node)
{
    return (Cursor){inference, raw_entry(&inference->segment->nodes, node)};
}

static bool next_frame(void *data, TypesFrame *frame)
{
    Cursor *const cursor = data;
    const Naming *const naming = cursor->inference->naming;
    const RecordNode *const caller = cursor_at(cursor->inference, cursor->callee->parent).callee;
    if (caller->kind == RECORD_ROOT)
        return false;
    const RawFunction *const function = &naming->raw->functions.at[caller->function];
    const uint32_t site = cursor->callee->kind == RECORD_CALL ? cursor->callee->site : 0;
    /* The name of a region says nothing of its code, and a program may have one for each request.
     */
    const bool is_region = function->record->kind == RECORD_REGION;
    const uint64_t identity = is_region ? ~function->record->object : caller->function;
    *frame =
        (TypesFrame){.key = identity << 32 | site,
                     .object = objects_symbols(naming->objects[function->record->object]),
                     .executions = cursor->inference->executions->pdata[function->record->object],
                     .symbol = is_region ? "" : function->symbol,
                     .entry = function->record->address};
    if (site)
        frame->site = *(const RecordSite *)raw_entry(&naming->raw->sites, site);
    if (frame->site.object != function->record->object ||
        !raw_has_dwarf(naming->raw, frame->site.object))
        frame->site.address = 0;
    cursor->callee = caller;
    return true;
}

static Family *family_of(Inference *inference, const RecordOrigin *origin, uint64_t size)
{
    const uint32_t id = table_intern(&inference->memberships.any, &(Membership){origin->id, 0});
    Membership *const membership = &inference->memberships.at[id];
    if (!membership->family) {
        Cursor cursor = cursor_at(inference, origin->node);
        const TypesStack stack = {
            inference->naming->raw->functions.at[cursor.callee->function].symbol, next_frame,
            &cursor};
        const Family family = {typer_examine(inference->typer, &stack), size, 0};
        membership->family = table_find(&inference->families.any, &family);
        if (!membership->family)
            membership->family = table_append(&inference->families.any, &family);
    }
    return &inference->families.at[membership->family];
}

static void note_size(Family *family, uint64_t size)
{
    family->step = common_divisor(family->step, MAX(size, family->size) - MIN(size, family->size));
}

static GPtrArray *index_executions(const RawRecord *raw)
{
    GPtrArray *const executions = g_ptr_array_new_with_free_func((GDestroyNotify)executions_free);
    while (executions->len < raw->objects.count)
        g_ptr_array_add(executions, executions_new());
    RawCursor stretches = {.array = &raw->stretches};
    for (const RecordStretch *stretch; (stretch = raw_next(&stretches));)
        if (raw->stretch_runs[stretches.number] && raw_has_dwarf(raw, stretch->object))
            executions_add(executions->pdata[stretch->object], stretch,
                           raw->stretch_runs[stretches.number]);
    return executions;
}

/* Only its siblings tell an array of one element from an object, and an array from a size that is a
 * multiple by chance. */
static void begin_segment(Inference *inference, const RawSegment *segment)
{
    if (!inference->executions)
        inference->executions = index_executions(inference->naming->raw);
    inference->segment = segment;
    table_clear(&inference->memberships.any);
    TABLE_INIT(inference->memberships, sizeof(uint32_t));
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    RawCursor tallies = {.array = &segment->tallies};
    for (const RecordTally *tally; (tally = raw_next(&tallies));) {
        const RecordOrigin *const origin =
            table_row(&origins, table_find(&origins, &tally->origin));
        if (origin->heap == RECORD_HEAP_POOL ||
            (origin->heap == RECORD_HEAP_GC && origin->type_name))
            continue;
        Family *const family = family_of(inference, origin, tally->smallest);
        note_size(family, tally->smallest);
        note_size(family, tally->largest);
    }
}

/* Whether a collection freed the blocks, and not the program. No destructor has run on them then.
 */
static bool were_collected(const Inference *inference, const RecordOrigin *origin,
                           const RecordTally *tally)
{
    const uint32_t freer = cursor_at(inference, tally->freeing_node).callee->function;
    return origin->heap == RECORD_HEAP_GC &&
           !strstr(inference->naming->raw->functions.at[freer].symbol, "free");
}

TypesAnswer inference_find(Inference *inference, const RawSegment *segment,
                           const RecordOrigin *origin, const RecordTally *tally)
{
    if (segment != inference->segment)
        begin_segment(inference, segment);
    const Family *const family = family_of(inference, origin, tally->smallest);
    TypesBlocks blocks = {
        .sizes = {tally->smallest, tally->largest, tally->common_divisor, family->step},
        .are_intact = !tally->freeing_node || were_collected(inference, origin, tally),
    };
    const Naming *const naming = inference->naming;
    const RecordTypeName *const seen = naming->raw->type_names.at[tally->type_name].record;
    if (tally->type_name && seen->source == RECORD_TYPE_VTABLE &&
        seen->object < naming->raw->objects.count) {
        blocks.vtable_object = objects_symbols(naming->objects[seen->object]);
        blocks.vtable = seen->address;
    }
    if (blocks.vtable_object && tally->freeing_node) {
        Cursor cursor = cursor_at(inference, tally->freeing_node);
        next_frame(&cursor, &blocks.freer);
    }
    return typer_decide(inference->typer, family->clues, &blocks);
}
