#include "tool/heap/static_memory.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>

#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/heap/holders/variables.h"

enum { OBJECT_KEY_SHIFT = 40 };

/* A loaded object, or a thread's stack. */
typedef struct {
    Addr start;
    Addr end;
    Addr anchor; /* it is gone once this is unmapped */
    Addr bias;
    const Object *object; /* NULL for a stack */
} Area;

typedef struct {
    VgHashNode link; /* keyed by its object and address */
    RecordVariable record;
    const HChar *symbol;
    UInt id;
} UsedVariable;

static Vector areas; /* Area; where two overlap, the later counts */
static UInt generation = 1;
static VgHashTable *by_address;
static Vector used_variables; /* const UsedVariable *, by id - 1 */
static void (*prepare_change)(void);

/* ---- Areas ---- */

static void add_area(Area area)
{
    prepare_change();
    generation++;
    *VECTOR_REACH(&areas, Area, areas.count) = area;
}

static void add_object(Addr code)
{
    const Mapping mapping = *object_mapping_at(code);
    const DataLayout layout = variables_layout(mapping.object);
    if (layout.end)
        add_area((Area){mapping.bias + layout.image_start, mapping.bias + layout.end, code,
                        mapping.bias, mapping.object});
}

void static_memory_add_stack(Addr sp)
{
    const ThreadId thread = VG_(get_running_tid)();
    const Addr end = VG_(thread_get_stack_max)(thread) + 1;
    const Addr start = end - VG_(thread_get_stack_size)(thread);
    for (UInt i = 0; i < areas.count; i++)
        if (VECTOR_AT(&areas, Area, i)->start <= sp && sp < VECTOR_AT(&areas, Area, i)->end)
            return;
    if (start <= sp && sp < end)
        add_area((Area){.start = start, .end = end, .anchor = sp});
}

static void unmap(Addr start, SizeT size)
{
    prepare_change();
    UInt kept = 0;
    for (UInt i = 0; i < areas.count; i++)
        if (VECTOR_AT(&areas, Area, i)->anchor - start >= size)
            *VECTOR_AT(&areas, Area, kept++) = *VECTOR_AT(&areas, Area, i);
    generation += kept != areas.count;
    areas.count = kept;
}

/* ---- Variables ---- */

static const UsedVariable *use_variable(const Object *object, Variable variable)
{
    const RecordVariable record = {variable.symbol ? variable.start : 0,
                                   variable.symbol ? variable.end - variable.start : 0, object->id};
    const UWord key = (UWord)object->id << OBJECT_KEY_SHIFT ^ record.address;
    UsedVariable *used = VG_(HT_lookup)(by_address, key);
    if (used)
        return used;
    used = VG_(perm_malloc)(sizeof *used, _Alignof(UsedVariable));
    *used = (UsedVariable){{.key = key}, record, variable.symbol, used_variables.count + 1};
    VG_(HT_add_node)(by_address, used);
    *VECTOR_REACH(&used_variables, const UsedVariable *, used_variables.count) = used;
    return used;
}

static StaticRange range_in(const Area *area, Addr address)
{
    if (!area->object)
        return (StaticRange){
            area->start, area->end - area->start, generation, {.kind = RECORD_IN_STACK}};
    const Variable variable = variables_find_any(area->object, address - area->bias);
    const UsedVariable *const used = use_variable(area->object, variable);
    const Addr start = variable.start + area->bias;
    return (StaticRange){start,
                         variable.end - variable.start,
                         generation,
                         {start, used->record.size, used->id, RECORD_IN_VARIABLE, 0}};
}

OUT_OF_LINE static StaticRange find_range(Addr address)
{
    Addr start = 0;
    Addr end = ~0UL;
    for (UInt i = areas.count; i-- > 0;) {
        const Area *const area = VECTOR_AT(&areas, Area, i);
        if (area->end <= address)
            start = VG_MAX(start, area->end);
        else if (address < area->start)
            end = VG_MIN(end, area->start);
        else
            return range_in(area, address);
    }
    return (StaticRange){start, end - start, generation, {.kind = RECORD_IN_OTHER}};
}

const Datum *static_memory_find(Addr address, StaticRange *recent)
{
    if (UNLIKELY(address - recent->start >= recent->size || recent->generation != generation))
        *recent = find_range(address);
    return &recent->datum;
}

static void record(void)
{
    for (UInt i = 0; i < used_variables.count; i++) {
        const UsedVariable *const used = *VECTOR_AT(&used_variables, const UsedVariable *, i);
        recorder_begin_chunk(RECORD_VARIABLE, &used->record, sizeof used->record);
        recorder_add_text(used->symbol);
    }
}

void static_memory_init(void (*before_change)(void))
{
    static const Feature feature = {.record = record, .unmap = unmap, .map_object = add_object};
    feature_register(&feature);
    prepare_change = before_change;
    by_address = VG_(HT_construct)("vgprof.static_memory");
}
