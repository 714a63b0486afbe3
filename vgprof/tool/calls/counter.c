#include "tool/calls/counter.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/limit.h"
#include "tool/base/options.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/core/memory.h"
#include "tool/core/reservation.h"

enum {
    FIRST_CAPACITY = 4,
    ARENA_SIZE = 320 << 20,
    SHARED_BYTES_IN_SEGMENT = 64 << 20,
};

/* A function that has code of its own. */
typedef struct {
    Vector meanings; /* CounterMeaning, by index */
    UInt capacity;   /* of each array */
    Vector contexts; /* NodeRef: its own, and those of its regions */
} Host;

typedef struct {
    Host *host;   /* NULL if its code has no counters */
    Long *shared; /* or NULL */
    Bool is_known;
    Bool has_dwarf;
} Function;

static Vector functions;    /* Function, by id */
static Vector hosts_in_use; /* Host *: those that have contexts */
static Vector sharing;      /* UInt: the functions that have a shared array */
static UInt (*number_stretch)(UInt stretch);

/* Code may run in a context of another function. So there is room for the longest array after each,
 * and in `ignored` for the contexts that have none. */
static Reservation arena;
static SizeT used;
static SizeT shared_bytes;
static SizeT longest;
static Reservation ignored;

/* Since the last dump, and not only in this segment: that bounds the profile too. */
static SizeT own_bytes;
static Bool has_passed_budget;

Bool counter_counts_in(const Object *object)
{
    return object_has_dwarf(object) || options.counts_by_instruction;
}

static Function *function_numbered(UInt id)
{
    Function *function = VECTOR_REACH(&functions, Function, id);
    if (LIKELY(function->is_known))
        return function;
    if (code_host(id) != id) {
        const Function host = *function_numbered(code_host(id));
        function = VECTOR_AT(&functions, Function, id);
        *function = (Function){.host = host.host, .has_dwarf = host.has_dwarf};
    } else if (code_has_dwarf(id) || options.counts_by_instruction) {
        function->has_dwarf = code_has_dwarf(id);
        function->host = VG_(calloc)("vgprof.counter", 1, sizeof(Host));
        function->host->capacity = FIRST_CAPACITY;
    }
    function->is_known = True;
    return function;
}

/* ---- Arrays ---- */

static SizeT array_size(const Host *host)
{
    return host->capacity * sizeof(Long);
}

static Long *new_array(const Host *host)
{
    Long *const array = (Long *)(arena.start + used);
    if (used + 2 * longest > ARENA_SIZE)
        limit_reached("counters of lines in use at once", used / sizeof(Long));
    used += array_size(host);
    reservation_commit(&arena, used + longest);
    return array;
}

static Long *new_shared_array(const Host *host)
{
    shared_bytes += array_size(host);
    return new_array(host);
}

static Long *array_of(const Node *context)
{
    return (Long *)(UWord)context->counters;
}

static void set_array(Node *context, const void *array, Bool is_own)
{
    context->counters = (UInt)(UWord)array;
    context->has_own_counters = is_own;
}

static Bool may_have_own_array(const Function *function)
{
    if (!function->has_dwarf || !options.line_budget_mb)
        return False;
    const Bool fits = own_bytes + array_size(function->host) <= (SizeT)options.line_budget_mb << 20;
    has_passed_budget |= !fits;
    return fits;
}

static void give_array(Node *context)
{
    Function *const function = VECTOR_AT(&functions, Function, context->function);
    if (may_have_own_array(function)) {
        own_bytes += array_size(function->host);
        set_array(context, new_array(function->host), True);
        return;
    }
    if (!function->shared) {
        function->shared = new_shared_array(function->host);
        *VECTOR_REACH(&sharing, UInt, sharing.count) = context->function;
    }
    set_array(context, function->shared, False);
}

void counter_begin(Node *context)
{
    Host *const host =
        context->kind == RECORD_ROOT ? NULL : function_numbered(context->function)->host;
    if (!host) {
        set_array(context, ignored.start, False);
        return;
    }
    if (!host->contexts.count)
        *VECTOR_REACH(&hosts_in_use, Host *, hosts_in_use.count) = host;
    *VECTOR_REACH(&host->contexts, NodeRef, host->contexts.count) = node_ref(context);
    give_array(context);
}

static void add_counts(Long *sums, const Long *counts, UInt count)
{
    for (UInt i = 0; i < count; i++)
        if (counts[i])
            sums[i] += counts[i];
}

static void grow(Host *host)
{
    const UInt count = host->capacity;
    if (2 * array_size(host) > ignored.size)
        limit_reached("counters in one function", count);
    host->capacity *= 2;
    longest = VG_MAX(longest, array_size(host));
    reservation_commit(&ignored, longest);
    reservation_commit(&arena, used + longest);

    const Long *const first_new = (const Long *)(arena.start + used);
    for (UInt i = 0; i < host->contexts.count; i++) {
        Node *const context = node_at(*VECTOR_AT(&host->contexts, NodeRef, i));
        Function *const function = VECTOR_AT(&functions, Function, context->function);
        if (function->shared && function->shared < first_new) {
            const Long *const old = function->shared;
            function->shared = new_shared_array(host);
            add_counts(function->shared, old, count);
        }
        if (!context->has_own_counters) {
            set_array(context, function->shared, False);
            continue;
        }
        const Long *const old = array_of(context);
        give_array(context);
        add_counts(array_of(context), old, count);
    }
}

UInt counter_new(UInt function, CounterMeaning meaning)
{
    Host *const host = function_numbered(function)->host;
    const UInt index = host->meanings.count;
    if (index == host->capacity)
        grow(host);
    *VECTOR_REACH(&host->meanings, CounterMeaning, index) = meaning;
    return index;
}

Bool counter_belongs(const Node *context, UInt function)
{
    return context->kind != RECORD_ROOT &&
           (context->function == function || code_host(context->function) == function);
}

void counter_add(const Node *context, UInt function, UInt index, Long amount)
{
    if (counter_belongs(context, function))
        array_of(context)[index] += amount;
}

Bool counter_is_full(void)
{
    return shared_bytes > SHARED_BYTES_IN_SEGMENT;
}

/* ---- Recording ---- */

/* Tells whether there was any count. */
static Bool record_array(const Host *host, const Long *counts, RecordCount record)
{
    for (UInt i = 0; i < host->meanings.count; i++) {
        if (!counts[i])
            continue;
        const CounterMeaning *const meaning = VECTOR_AT(&host->meanings, CounterMeaning, i);
        record.stretch = number_stretch(meaning->stretch);
        record.column = meaning->column;
        record.instruction = meaning->instruction;
        record.count = counts[i];
        recorder_add_item(RECORD_COUNTS, &record, sizeof record);
    }
    return record.stretch != 0;
}

void counter_record_shared(void)
{
    for (UInt i = 0; i < sharing.count; i++) {
        const UInt id = *VECTOR_AT(&sharing, UInt, i);
        const Function *const function = VECTOR_AT(&functions, Function, id);
        record_array(function->host, function->shared, (RecordCount){.function = id});
    }
}

void counter_record(const Node *context, UInt number)
{
    const RecordCount record = {.node = number};
    const Host *const host = VECTOR_AT(&functions, Function, context->function)->host;
    if (!record_array(host, array_of(context), record) && context->instructions)
        recorder_add_item(RECORD_COUNTS, &record, sizeof record);
}

void counter_clear(Bool ends_dump)
{
    if (ends_dump) {
        own_bytes = 0;
        has_passed_budget = False;
    }
    core_zero_memory(arena.start, used + longest);
    used = shared_bytes = 0;
    while (sharing.count)
        VECTOR_AT(&functions, Function, *VECTOR_AT(&sharing, UInt, --sharing.count))->shared = NULL;
    while (hosts_in_use.count)
        (*VECTOR_AT(&hosts_in_use, Host *, --hosts_in_use.count))->contexts.count = 0;
}

void counter_shrink(void)
{
    reservation_shrink(&arena, used + longest);
}

static void record_note(void)
{
    HChar note[300];
    VG_(snprintf)
    (note, sizeof note,
     "Counting lines by stack took the %lld MB that --line-memory allows. On later stacks, "
     "inlined code stays in its host's frame, and lines are known only for all of them together.",
     options.line_budget_mb);
    if (has_passed_budget)
        recorder_add_text_chunk(RECORD_NOTE, note);
}

void counter_init(UInt (*record_stretch)(UInt stretch))
{
    static const Feature feature = {.record = record_note};
    feature_register(&feature);
    number_stretch = record_stretch;
    reservation_init(&arena, ARENA_SIZE, False);
    reservation_init(&ignored, ARENA_SIZE / 4, False);
    longest = FIRST_CAPACITY * sizeof(Long);
    reservation_commit(&arena, longest);
    reservation_commit(&ignored, longest);
}
