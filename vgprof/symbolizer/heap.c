#include "symbolizer/heap.h"

#include "profile/pattern.h"
#include "symbolizer/d_typing.h"
#include "symbolizer/typing.h"
#include "symbolizer/wrappers.h"
#include "symbols/language.h"

/* An outermost allocator's frame. Its instructions cannot be split among its blocks, so they go to
 * a type or a size class only if all its blocks have the same. */
typedef struct {
    uint32_t context;
    BlockType type;
    uint8_t heap;
    uint8_t size_class;
    bool is_resize;
    bool has_blocks;
    uint64_t instructions;
} AllocatorCall;

struct Heap {
    Profile *profile;
    const RawRecord *raw;
    const uint32_t *events; /* by the record's columns */
    Typing *typing;
    DTyping *d_typing;
    Wrappers *wrappers;
    TABLE(bool) is_wrapper;    /* by function */
    TABLE(uint32_t) call_over; /* by context: the AllocatorCall that it is in, or 0 */
    TABLE(AllocatorCall) calls;
};

Heap *heap_new(Naming *naming)
{
    Heap *heap = g_new(Heap, 1);
    *heap = (Heap){
        .profile = naming->profile,
        .raw = naming->raw,
        .events = naming->heap_events,
        .typing = typing_new(naming),
        .d_typing = d_typing_new(naming->raw, naming->profile),
        .wrappers = wrappers_new(naming),
    };
    TABLE_INIT(heap->is_wrapper, 0);
    TABLE_INIT(heap->call_over, 0);
    TABLE_INIT(heap->calls, 0);
    return heap;
}

static bool matches_alloc_fn(const Heap *heap, const char *name)
{
    for (uint32_t id = 1; id < heap->raw->alloc_fns.count; id++)
        if (pattern_matches_function(heap->raw->alloc_fns.at[id], name))
            return true;
    return false;
}

/* Catches up with the functions and contexts that the profile has gained. */
static void find_allocator_calls(Heap *heap)
{
    const Profile *profile = heap->profile;
    for (uint32_t id = heap->is_wrapper.count; id < profile->functions.count; id++) {
        ProfileFunction *function = &profile->functions.at[id];
        const bool is_wrapper = matches_alloc_fn(heap, function->name);
        table_append(&heap->is_wrapper.any, &is_wrapper);
        if (is_wrapper)
            function->flags =
                (function->flags & ~PROFILE_FUNCTION_USER) | PROFILE_FUNCTION_ALLOCATOR;
    }
    for (uint32_t id = heap->call_over.count; id < profile->contexts.count; id++) {
        const ProfileContext *context = &profile->contexts.at[id];
        const bool allocates =
            heap->is_wrapper.at[context->function] ||
            (context->kind == PROFILE_CALL &&
             profile->functions.at[context->function].flags & PROFILE_FUNCTION_ALLOCATOR);
        uint32_t call = heap->call_over.at[context->parent];
        if (!call && allocates)
            call = table_append(&heap->calls.any,
                                &(AllocatorCall){.context = id, .size_class = PROFILE_NO_SIZE});
        table_append(&heap->call_over.any, &call);
    }
}

void heap_charge(const Heap *heap, uint32_t context, ProfileHeapRow *row)
{
    const ProfileContext *contexts = heap->profile->contexts.at;
    const uint32_t outermost = heap->calls.at[heap->call_over.at[context]].context;
    if (heap->is_wrapper.at[contexts[outermost].function])
        context = outermost;

    const ProfileContext *frame = &contexts[context];
    const bool is_called_allocator =
        heap->profile->functions.at[frame->function].flags & PROFILE_FUNCTION_ALLOCATOR &&
        contexts[frame->parent].kind != PROFILE_ROOT;
    row->context = is_called_allocator ? frame->parent : context;
    row->location = is_called_allocator ? frame->location : 0;
}

static Language find_collector(const Heap *heap, uint32_t context)
{
    const Profile *profile = heap->profile;
    return language_of_collector(
        profile->functions.at[profile->contexts.at[context].function].name);
}

static bool is_in_collector(const Heap *heap, const AllocatorCall *call)
{
    return find_collector(heap, call->context) != LANGUAGE_OTHER;
}

static void note_blocks(AllocatorCall *call, const ProfileHeapRow *row)
{
    const BlockType type = {.type = row->type, .evidence = row->evidence};
    if (!call->has_blocks)
        *call = (AllocatorCall){call->context,  type, row->heap, row->size_class,
                                row->is_resize, true, 0};
    if (call->type.type != type.type)
        call->type = (BlockType){0};
    if (call->size_class != row->size_class)
        call->size_class = PROFILE_NO_SIZE;
    call->is_resize |= row->is_resize;
}

/* Adds those of `costs` that have that charge, if there are any. */
static void add_row(Heap *heap, uint32_t context, ProfileHeapRow row, const ProfileCosts *costs,
                    ProfileCharge charge)
{
    Profile *profile = heap->profile;
    EventSet events = 0;
    for (uint32_t event = 0; event < profile->event_count; event++)
        if (costs->of[event] && profile->events[event].is_present &&
            profile->events[event].charge == charge)
            events |= EVENT_BIT(event);
    if (!events)
        return;
    heap_charge(heap, context, &row);
    const uint32_t id = profile_add_heap_row(profile, &row);
    EVENT_FOR_EACH (event, events)
        columns_add(&profile->heap_costs, event, id, costs->of[event]);
    AllocatorCall *call = &heap->calls.at[heap->call_over.at[context]];
    /* A collector is not called for the tables that it mallocs, or the garbage that it finds. */
    if (call->context && (!is_in_collector(heap, call) ||
                          (row.heap == PROFILE_HEAP_GC && charge != PROFILE_TO_FREE)))
        note_blocks(call, &row);
}

/* The event for blocks follows the one for their bytes. */
static void set_amount(ProfileCosts *costs, ProfileEventId bytes, RecordAmount amount)
{
    costs->of[bytes] = amount.bytes;
    costs->of[bytes + 1] = amount.blocks;
}

/* `costs` comes with those that the record has in columns. */
static void add_tally(Heap *heap, const uint32_t *contexts, const RecordOrigin *origin,
                      const RecordTally *tally, BlockType type, ProfileCosts *costs)
{
    const RecordProcess *process = heap->raw->process;
    const bool knows_deaths =
        origin->heap != RECORD_HEAP_GC || !(process->flags & RECORD_GC_DEATHS_UNKNOWN);
    const ProfileHeapRow blocks = {
        .type = type.type,
        .evidence = type.evidence,
        .heap = origin->heap,
        .size_class = heap_size_class(tally->largest),
        .smallest = tally->smallest,
        .largest = tally->largest,
    };

    ProfileHeapRow allocated = blocks;
    allocated.is_resize = origin->is_resize != 0;
    set_amount(costs, PROFILE_TOT_B, tally->allocated);
    costs->of[PROFILE_RD_B] = tally->bytes_read;
    costs->of[PROFILE_WR_B] = tally->bytes_written;
    allocated.untouched_blocks = tally->untouched.blocks;
    allocated.untouched_bytes = tally->untouched.bytes;
    if (knows_deaths) {
        costs->of[PROFILE_TMP_BK] = tally->temporary_blocks;
        allocated.lifetimes = tally->lifetimes;
        if (!tally->freeing_node)
            set_amount(costs, PROFILE_CUR_B, tally->ended);
        if (tally->peak_time == process->peak_time)
            set_amount(costs, PROFILE_PEAK_B, tally->at_peak);
    }
    add_row(heap, contexts[origin->node], allocated, costs, PROFILE_TO_ALLOCATION);

    if (knows_deaths && tally->freeing_node) {
        set_amount(costs, PROFILE_TOT_FD_B, tally->ended);
        add_row(heap, contexts[tally->freeing_node], blocks, costs, PROFILE_TO_FREE);
    }
}

BlockType heap_find_type(Heap *heap, const RawSegment *segment, const uint32_t *contexts,
                         const RecordOrigin *origin, const RecordTally *tally)
{
    const uint32_t allocator = contexts[origin->node];
    if (find_collector(heap, allocator) == LANGUAGE_D)
        return d_typing_find(heap->d_typing, origin, allocator);
    const BlockType type = d_typing_find_bookkeeping(heap->d_typing, allocator);
    return type.type ? type : typing_find(heap->typing, segment, origin, tally);
}

void heap_add_segment(Heap *heap, const RawSegment *segment, const uint32_t *contexts,
                      uint32_t *types)
{
    find_allocator_calls(heap);
    g_auto(Table) origins;
    raw_index_origins(segment, &origins);
    RawCursor columns = {.array = &segment->tally_costs};
    const RecordCost *cost = raw_next(&columns);
    RawCursor tallies = {.array = &segment->tallies};
    for (const RecordTally *tally; (tally = raw_next(&tallies));) {
        const RecordOrigin *origin = table_row(&origins, table_find(&origins, &tally->origin));
        const BlockType type = heap_find_type(heap, segment, contexts, origin, tally);
        ProfileCosts costs = {0};
        for (; cost && cost->entry == tallies.number; cost = raw_next(&columns))
            costs.of[heap->events[cost->column]] += cost->cost;
        add_tally(heap, contexts, origin, tally, type, &costs);
        if (find_collector(heap, contexts[origin->node]) != LANGUAGE_D)
            wrappers_add(heap->wrappers, segment, origin, tally);
        types[tallies.number] = type.type;
    }
}

static void add_allocator_instructions(Heap *heap)
{
    const Profile *profile = heap->profile;
    find_allocator_calls(heap);
    for (uint32_t id = 1; id < profile->contexts.count; id++)
        heap->calls.at[heap->call_over.at[id]].instructions +=
            columns_get(&profile->context_costs, PROFILE_IR, id);

    for (uint32_t id = 1; id < heap->calls.count; id++) {
        const AllocatorCall *call = &heap->calls.at[id];
        ProfileHeapRow row = {
            .type = call->type.type,
            .evidence = call->type.evidence,
            .heap = is_in_collector(heap, call) ? PROFILE_HEAP_GC : call->heap,
            .size_class = call->size_class,
            .is_resize = call->is_resize,
        };
        heap_charge(heap, call->context, &row);
        if (call->instructions)
            columns_add(&heap->profile->heap_costs, PROFILE_ALLOC_IR,
                        profile_add_heap_row(heap->profile, &row), call->instructions);
    }
}

void heap_finish(Heap *heap)
{
    add_allocator_instructions(heap);
    wrappers_finish(heap->wrappers);
    typing_free(heap->typing);
    d_typing_free(heap->d_typing);
    table_clear(&heap->is_wrapper.any);
    table_clear(&heap->call_over.any);
    table_clear(&heap->calls.any);
    g_free(heap);
}
