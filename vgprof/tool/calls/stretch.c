#include "tool/calls/stretch.h"

#include <pub_tool_hashtable.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#include "tool/base/limit.h"
#include "tool/base/recorder.h"
#include "tool/base/vector.h"
#include "tool/calls/cpu.h"

typedef struct {
    VgHashNode link; /* keyed by the address at run time */
    Addr bias;
    UInt object;
    UInt function; /* 0 if it has no counter */
    UInt id;
    UChar instructions;
    UChar stub_instructions;
    UChar lengths[];
} Stretch;

/* Static, so that translated code reaches them with a 32-bit offset. */
static Long counters[STRETCH_COUNT_LIMIT];

static VgHashTable *by_address;
static Vector stretches; /* const Stretch *, by id - 1 */

static const Stretch *stretch_numbered(UInt id)
{
    return *VECTOR_AT(&stretches, const Stretch *, id - 1);
}

static Word compare_stretches(const void *left, const void *right)
{
    const Stretch *const a = left;
    const Stretch *const b = right;
    return a->bias != b->bias || a->object != b->object || a->instructions != b->instructions ||
           a->stub_instructions != b->stub_instructions ||
           VG_(memcmp)(a->lengths, b->lengths, a->instructions) != 0;
}

StretchHandle stretch_intern(const Place *place, const StretchShape *shape)
{
    union {
        Stretch stretch;
        UChar room[sizeof(Stretch) + RECORD_STRETCH_LIMIT];
    } buffer = {{.link.key = place->address,
                 .bias = place->bias,
                 .object = place->object ? place->object->id : 0,
                 .instructions = shape->instructions,
                 .stub_instructions = shape->stub_instructions}};
    Stretch *const wanted = &buffer.stretch;
    VG_(memcpy)(wanted->lengths, shape->lengths, shape->instructions);
    if (!by_address)
        by_address = VG_(HT_construct)("vgprof.stretch");

    Stretch *stretch = VG_(HT_gen_lookup)(by_address, wanted, compare_stretches);
    if (!stretch) {
        if (stretches.count + 1 == STRETCH_COUNT_LIMIT)
            limit_reached("blocks of code", STRETCH_COUNT_LIMIT);
        const SizeT size = offsetof(Stretch, lengths) + shape->instructions;
        stretch = VG_(memcpy)(VG_(perm_malloc)(size, _Alignof(Stretch)), wanted, size);
        if (object_has_dwarf(place->object) && place->part && !place_is_stub(place))
            stretch->function = code_function(place);
        *VECTOR_REACH(&stretches, const Stretch *, stretches.count) = stretch;
        stretch->id = stretches.count;
        VG_(HT_add_node)(by_address, stretch);
    }
    return (StretchHandle){stretch->id, stretch->function ? &counters[stretch->id] : NULL};
}

/* The part of the stretch from the instruction at `address`; empty if there is none. */
static StretchShape tail_from(const Stretch *stretch, Addr address)
{
    StretchShape tail = {0};
    UInt skipped = 0;
    Addr at = stretch->link.key;
    while (at < address && skipped < stretch->instructions)
        at += stretch->lengths[skipped++];
    if (at == address) {
        tail.instructions = stretch->instructions - skipped;
        tail.stub_instructions = stretch->stub_instructions;
        VG_(memcpy)(tail.lengths, stretch->lengths + skipped, tail.instructions);
    }
    return tail;
}

void stretch_interrupt(UInt id, Addr address, void (*prepare)(UInt id))
{
    const StretchShape tail = id ? tail_from(stretch_numbered(id), address) : (StretchShape){0};
    if (!tail.instructions)
        return;
    cpu.clock -= tail.instructions + tail.stub_instructions;
    const Place place = code_locate(address);
    const StretchHandle handle = stretch_intern(&place, &tail);
    prepare(handle.id);
    if (handle.counter && cpu.mask)
        counters[handle.id]--;
}

UInt stretch_count(void)
{
    return stretches.count;
}

UInt stretch_function(UInt id)
{
    return stretch_numbered(id)->function;
}

Long *stretch_counter(UInt id)
{
    return &counters[id];
}

void stretch_visit_code(UInt function, void (*visit)(Addr start, SizeT size))
{
    Place part = {0};
    for (UInt id = 1; id <= stretches.count; id++) {
        const Stretch *const stretch = stretch_numbered(id);
        if (stretch->function == function &&
            stretch->link.key - part.start >= part.end - part.start) {
            part = code_locate(stretch->link.key);
            visit(part.start, part.end - part.start);
        }
    }
}

void stretch_record(UInt id, UInt function, Long count)
{
    if (!count)
        return;
    const Stretch *const stretch = stretch_numbered(id);
    RecordStretch record = {
        .address = stretch->link.key - stretch->bias,
        .count = count,
        .function = function,
        .instructions = stretch->instructions,
        .stub_instructions = stretch->stub_instructions,
    };
    VG_(memcpy)(record.lengths, stretch->lengths, stretch->instructions);
    recorder_add_item(RECORD_STRETCHES, &record, sizeof record);
}

void stretch_record_all(void)
{
    for (UInt id = 1; id <= stretches.count; id++)
        if (counters[id])
            stretch_record(id, stretch_function(id), counters[id]);
}

void stretch_zero_all(void)
{
    VG_(memset)(counters, 0, (stretches.count + 1) * sizeof *counters);
}
