#include "tool/code/code.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/arch/arch.h"
#include "tool/base/feature.h"
#include "tool/base/inlining.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/code/perf_map.h"

typedef struct {
    RecordFunction record;
    const HChar *symbol;
    UInt host; /* of a region */
    Bool has_dwarf;
} Function;

/* A function that is known only from a call into a gap. */
typedef struct {
    VgHashNode link;
    UInt function;
} GapFunction;

enum { PLACE_CACHE_SIZE = 1024, OBJECT_KEY_SHIFT = 40 };

static Vector functions; /* Function, by id - 1 */
static VgHashTable *gap_functions;
static UInt generated_function;
static Addr lowest_generated = ~0UL;
static Addr highest_generated;
static Place place_cache[PLACE_CACHE_SIZE];
static Place last_function;

static Function *function_numbered(UInt id)
{
    return VECTOR_AT(&functions, Function, id - 1);
}

OUT_OF_LINE static UInt add_function(RecordFunction record, const HChar *symbol)
{
    *VECTOR_REACH(&functions, Function, functions.count) = (Function){record, symbol, 0, False};
    return functions.count;
}

UInt code_add_function(RecordFunctionKind kind, const HChar *name)
{
    return add_function((RecordFunction){.kind = kind}, name);
}

RecordFunction code_describe(UInt function)
{
    return function_numbered(function)->record;
}

const HChar *code_symbol(UInt function)
{
    return function_numbered(function)->symbol;
}

UInt code_add_region(const HChar *name, UInt host)
{
    const UInt region = code_add_function(RECORD_REGION, name);
    Function *const function = function_numbered(region);
    function->host = host;
    if (host)
        function->record.object = function_numbered(host)->record.object;
    return region;
}

Bool code_is_allocator(UInt function)
{
    return function_numbered(function)->record.kind == RECORD_ALLOCATOR;
}

Bool code_is_region(UInt function)
{
    return function_numbered(function)->record.kind == RECORD_REGION;
}

UInt code_host(UInt function)
{
    const UInt host = function_numbered(function)->host;
    return host ? host : function;
}

Bool code_has_dwarf(UInt function)
{
    return function_numbered(function)->has_dwarf;
}

static Place locate_in_object(Addr address, const Mapping *mapping)
{
    Place place = {address, mapping->start, mapping->end, mapping->bias, mapping->object, NULL};
    const Layout *const layout = &mapping->object->layout;
    const UInt rank = layout_rank(layout, address - place.bias);
    if (rank < layout->count)
        place.end = VG_MIN(place.end, layout->parts[rank].start + place.bias);
    if (rank == 0)
        return place;
    Part *const part = &layout->parts[rank - 1];
    const Addr part_end = part->start + part->size + place.bias;
    if (address >= part_end) {
        place.start = VG_MAX(place.start, part_end);
        return place;
    }
    place.part = part;
    place.start = part->start + place.bias;
    place.end = part_end;
    if (!part->function && arch_is_thunk(place.start, part->symbol))
        part->kind = PART_STUB;
    return place;
}

/* A linker's veneers and patches have no symbols in a stripped file, so their code gives them away.
 * They never have an entry in .eh_frame. */
static Place as_linkers_code(Place place)
{
    static Part stub = {.kind = PART_STUB};
    const Bool is_candidate = !place.part || !place.part->unwind_order;
    const UInt size =
        is_candidate ? arch_veneer_size(place.address) + arch_patch_size(place.address) : 0;
    if (size) {
        place.part = &stub;
        place.start = place.address;
        place.end = place.address + size;
    }
    return place;
}

OUT_OF_LINE static Place locate_anew(Addr address, Place *cached)
{
    /* Most blocks are in the function of the one before. */
    if (address - last_function.start < last_function.end - last_function.start) {
        last_function.address = address;
        return *cached = last_function;
    }
    const Mapping *const mapping = object_mapping_at(address);
    if (!mapping || !mapping->object) {
        lowest_generated = VG_MIN(lowest_generated, address);
        highest_generated = VG_MAX(highest_generated, address);
        Part *const part = perf_map_find(address);
        return part ? (Place){address, part->start, part->start + part->size, .part = part}
                    : (Place){.address = address};
    }
    *cached = as_linkers_code(locate_in_object(address, mapping));
    if (cached->part && cached->part->unwind_order)
        last_function = *cached;
    return *cached;
}

Place code_locate(Addr address)
{
    Place *const cached = &place_cache[(address ^ address >> 10) % PLACE_CACHE_SIZE];
    return cached->address == address && cached->object ? *cached : locate_anew(address, cached);
}

Bool code_forget(Addr start, SizeT size)
{
    if (!object_forget_mappings(start, size))
        return False;
    VG_(memset)(place_cache, 0, sizeof place_cache);
    last_function = (Place){0};
    return True;
}

Bool place_is_thunk(const Place *place)
{
    const Bool is_start = place->part && place->address == place->start;
    return arch_is_thunk(place->address, is_start ? place->part->symbol : NULL);
}

Bool place_is_entry(const Place *place)
{
    const Part *const part = place->part;
    if (!part || place->address != place->start || part->kind == PART_STUB)
        return False;
    if (!part->function)
        return part->kind != PART_COLD;
    const Function *const function = function_numbered(part->function);
    return function->record.address == part->start;
}

UInt code_known_function(const Place *place)
{
    if (!place->object)
        return code_function(place);
    const Part *const part = place->part;
    if (!part)
        return 0;
    return part->kind == PART_FUNCTION || part->kind == PART_LABEL ? code_function(place)
                                                                   : part->function;
}

OUT_OF_LINE static UInt gap_function(const Place *place)
{
    const Addr address = place->address - place->bias;
    const UWord key = (UWord)place->object->id << OBJECT_KEY_SHIFT ^ address;
    if (!gap_functions)
        gap_functions = VG_(HT_construct)("vgprof.code");
    GapFunction *entry = VG_(HT_lookup)(gap_functions, key);
    if (!entry) {
        entry = VG_(perm_malloc)(sizeof *entry, _Alignof(GapFunction));
        entry->link.key = key;
        entry->function =
            add_function((RecordFunction){address, place->object->id, RECORD_CODE}, NULL);
        VG_(HT_add_node)(gap_functions, entry);
    }
    return entry->function;
}

UInt code_function(const Place *place)
{
    if (!place->object && place->part) {
        if (!place->part->function)
            place->part->function = add_function(
                (RecordFunction){place->part->start, 0, RECORD_GENERATED}, place->part->symbol);
        return place->part->function;
    }
    if (!place->object) {
        if (!generated_function)
            generated_function = code_add_function(RECORD_GENERATED, NULL);
        return generated_function;
    }
    Part *const part = place->part;
    if (!part || part->kind == PART_STUB)
        return gap_function(place);
    if (!part->function) {
        const RecordFunction record = {part->start, place->object->id,
                                       part->hook && !part->hook->is_ordinary ? RECORD_ALLOCATOR
                                                                              : RECORD_CODE};
        part->function = add_function(record, part->symbol);
        function_numbered(part->function)->has_dwarf = object_has_dwarf(place->object);
    }
    return part->function;
}

/* gcc describes a cold part right after its function. So is the next function described, which a
 * branch may also call. But GNU ld puts a cold part at a lower address. */
static Bool is_laid_out_as_cold(const Part *owner, const Part *part, JumpForm form)
{
    return owner->unwind_order && part->unwind_order == owner->unwind_order + 1 &&
           (form == JUMP_WITHIN_FRAME || (form == JUMP_BRANCH && part->start < owner->start));
}

Bool code_adopt_cold_part(const Place *source, const Place *target, JumpForm form)
{
    Part *const part = target->part;
    if (!part || part->function || !source->part || !source->part->function ||
        source->object != target->object)
        return False;
    if (part->kind == PART_COLD ||
        (part->kind == PART_UNNAMED && is_laid_out_as_cold(source->part, part, form)))
        part->function = source->part->function;
    return part->function != 0;
}

Bool code_may_continue(const Place *place, UInt function)
{
    if (place_is_entry(place) || place_is_stub(place))
        return False;
    const UInt known = code_known_function(place);
    if (known)
        return known == function || known == code_host(function);
    const Function *const candidate = function_numbered(function);
    return candidate->record.object == place->object->id;
}

void code_continue(const Place *place, UInt function)
{
    if (place->part && !place->part->function)
        place->part->function = code_host(function);
}

Bool code_may_have_been_generated(Addr start, SizeT size)
{
    return start <= highest_generated && lowest_generated < start + size;
}

static void record(void)
{
    object_record_all();
    for (UInt id = 1; id <= functions.count; id++) {
        const Function *const function = function_numbered(id);
        recorder_begin_chunk(RECORD_FUNCTION, &function->record, sizeof function->record);
        recorder_add_text(function->symbol);
    }
}

void code_init(void)
{
    static const Feature feature = {.record = record};
    feature_register(&feature);
}
