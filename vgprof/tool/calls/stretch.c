#include "tool/calls/stretch.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/feature.h"
#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/clock.h"
#include "tool/core/reservation.h"

typedef struct {
    VgHashNode link; /* keyed by the address at run time */
    Stretch stretch;
    Addr bias;
    UInt object;
    UInt id;
    StretchShape shape; /* stored only as far as its last length */
} Entry;

enum { STRETCH_LIMIT = 1 << 24 };

UWord stretch_running;

static VgHashTable *by_address;
static Vector entries; /* const Entry *, by id - 1 */
/* Side by side, so that a loop's counters share a cache line. */
static Reservation counters;
static Vector counted; /* const Entry *, by counter */

static const Entry *entry_of(const Stretch *stretch)
{
    return (const Entry *)((const UChar *)stretch - offsetof(Entry, stretch));
}

static SizeT size_of(const StretchShape *shape)
{
    return offsetof(StretchShape, lengths) + shape->instructions;
}

static Word compare_entries(const void *left, const void *right)
{
    const Entry *const a = left;
    const Entry *const b = right;
    return a->bias != b->bias || a->object != b->object ||
           a->shape.instructions != b->shape.instructions ||
           VG_(memcmp)(&a->shape, &b->shape, size_of(&a->shape)) != 0;
}

static void add_counter(Entry *entry, UInt function)
{
    entry->stretch.function = function;
    entry->stretch.counter = (Long *)counters.start + counted.count;
    *VECTOR_REACH(&counted, const Entry *, counted.count) = entry;
    reservation_commit(&counters, counted.count * sizeof(Long));
}

Stretch *stretch_intern(const Place *place, const StretchShape *shape)
{
    const Entry wanted = {.link.key = place->address,
                          .bias = place->bias,
                          .object = place->object ? place->object->id : 0,
                          .id = entries.count + 1,
                          .shape = *shape};
    Entry *entry = VG_(HT_gen_lookup)(by_address, &wanted, compare_entries);
    if (entry)
        return &entry->stretch;
    if (wanted.id == limit_lowered(STRETCH_LIMIT))
        limit_reached("blocks of code", wanted.id);
    const SizeT size = offsetof(Entry, shape) + size_of(shape);
    entry = VG_(memcpy)(VG_(perm_malloc)(size, _Alignof(Entry)), &wanted, size);
    if (object_has_dwarf(place->object) && place->part && !place_is_stub(place))
        add_counter(entry, code_function(place));
    *VECTOR_REACH(&entries, const Entry *, entries.count) = entry;
    VG_(HT_add_node)(by_address, entry);
    return &entry->stretch;
}

UInt stretch_id(const Stretch *stretch)
{
    return entry_of(stretch)->id;
}

/* The part of the stretch from the instruction at `address`; empty if there is none. */
static StretchShape tail_from(const Entry *entry, Addr address)
{
    const StretchShape *const whole = &entry->shape;
    StretchShape tail = {0};
    UInt skipped = 0;
    Addr at = entry->link.key;
    while (at < address && skipped < whole->instructions)
        at += whole->lengths[skipped++];
    if (at == address) {
        tail.instructions = whole->instructions - skipped;
        tail.stub_instructions = whole->stub_instructions;
        VG_(memcpy)(tail.lengths, whole->lengths + skipped, tail.instructions);
    }
    return tail;
}

void stretch_interrupt(Addr address, void (*prepare)(Stretch *stretch))
{
    if (!stretch_running)
        return;
    const StretchShape tail =
        tail_from(*VECTOR_AT(&entries, const Entry *, stretch_running - 1), address);
    stretch_running = 0;
    if (!tail.instructions)
        return;
    clock_take_back(tail.instructions);
    const Place place = code_locate(address);
    Stretch *const stretch = stretch_intern(&place, &tail);
    prepare(stretch);
    if (stretch->counter && clock_is_counting())
        --*stretch->counter;
}

void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size))
{
    Place part = {0};
    for (UInt i = 0; i < counted.count; i++) {
        const Entry *const entry = *VECTOR_AT(&counted, const Entry *, i);
        if (entry->stretch.function == function &&
            entry->link.key - part.start >= part.end - part.start) {
            part = code_locate(entry->link.key);
            visit(part.start, part.end - part.start);
        }
    }
}

void stretch_record(const Stretch *stretch, UInt function, Long count)
{
    const Entry *const entry = entry_of(stretch);
    RecordStretch record = {
        .address = entry->link.key - entry->bias,
        .count = count,
        .function = function,
        .instructions = entry->shape.instructions,
        .stub_instructions = entry->shape.stub_instructions,
    };
    VG_(memcpy)(record.lengths, entry->shape.lengths, entry->shape.instructions);
    recorder_add_item(RECORD_STRETCHES, &record, sizeof record);
}

static void record(void)
{
    for (UInt i = 0; i < counted.count; i++) {
        const Long count = ((const Long *)counters.start)[i];
        const Stretch *const stretch = &(*VECTOR_AT(&counted, const Entry *, i))->stretch;
        if (count)
            stretch_record(stretch, stretch->function, count);
    }
}

static void zero(void)
{
    VG_(memset)(counters.start, 0, counted.count * sizeof(Long));
}

void stretch_init(void)
{
    static const Feature feature = {.record = record, .zero = zero};
    feature_register(&feature);
    by_address = VG_(HT_construct)("vgprof.stretch");
    counters = reservation_new(STRETCH_LIMIT * sizeof(Long), False);
}
