/* The events of a trace, and how they are packed: in the raw record, and in the trace file, which
 * every later release must read. Both programs compile this, so it needs no libc.
 *
 * Events come in blocks that can be unpacked by themselves. An event is unsigned LEB128 numbers:
 * (time since the block's last event) * 8 + kind, and then the fields that its kind names below. An
 * address is the difference from the block's last, with the sign in the lowest bit. */
#ifndef VGPROF_RECORD_TRACE_EVENT_H
#define VGPROF_RECORD_TRACE_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "record/number.h"

typedef enum {
    TRACE_ENTER,    /* function */
    TRACE_EXIT,     /* ends the stack's innermost frame */
    TRACE_OPEN,     /* function: a frame that was entered while nothing was counted */
    TRACE_RUN,      /* stack, thread: later events and instructions are this stack's */
    TRACE_PAUSE,    /* instructions are not counted until the next TRACE_RUN */
    TRACE_ALLOCATE, /* frame, type, address, size */
    TRACE_FREE,     /* the same */
    TRACE_NOTHING,  /* never stored */
} TraceKind;

/* In the raw record a frame is a node, and `type` is the origin's type name for TRACE_ALLOCATE and
 * the number of the block's tally for TRACE_FREE: all of the segment that follows. */
typedef struct {
    uint64_t time;
    uint32_t kind; /* TraceKind */
    union {
        uint32_t function;
        uint32_t stack; /* from 1; a stack that has ended leaves its number to a later one */
        uint32_t frame;
    };
    union {
        uint32_t thread;
        uint32_t type;
    };
    uint64_t address;
    uint64_t size;
} TraceEvent;

enum { TRACE_KIND_BITS = 3, TRACE_SHORTEST_HEAP_EVENT = 5, TRACE_LONGEST_EVENT = 40 };

/* A place in a block. At its start, all but `at` are 0. */
typedef struct {
    uint8_t *at;
    uint64_t time;
    uint64_t address;
} TracePacker;

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
    uint64_t time;
    uint64_t address;
    bool has_failed;
} TraceUnpacker;

static inline bool trace_is_heap_event(const TraceEvent *event)
{
    return event->kind == TRACE_ALLOCATE || event->kind == TRACE_FREE;
}

/* Needs room for TRACE_LONGEST_EVENT bytes. */
__attribute__((always_inline)) static inline void trace_pack(TracePacker *packer,
                                                             const TraceEvent *event)
{
    uint8_t *at = packer->at;
    at = number_pack(at, (event->time - packer->time) << TRACE_KIND_BITS | event->kind);
    packer->time = event->time;
    if (event->kind != TRACE_EXIT && event->kind != TRACE_PAUSE)
        at = number_pack(at, event->function);
    if (event->kind == TRACE_RUN || trace_is_heap_event(event))
        at = number_pack(at, event->thread);
    if (trace_is_heap_event(event)) {
        const uint64_t step = event->address - packer->address;
        at = number_pack(at, step << 1 ^ -(step >> 63));
        at = number_pack(at, event->size);
        packer->address = event->address;
    }
    packer->at = at;
}

/* Sets `has_failed` if the number is cut short or too long. */
static inline uint64_t trace_unpack_number(TraceUnpacker *unpacker)
{
    uint64_t number;
    if (number_unpack(&unpacker->at, unpacker->end, &number))
        return number;
    unpacker->has_failed = true;
    return 0;
}

/* False at the block's end, and if it is damaged. */
static inline bool trace_unpack(TraceUnpacker *unpacker, TraceEvent *event)
{
    if (unpacker->at == unpacker->end)
        return false;
    const uint64_t head = trace_unpack_number(unpacker);
    unpacker->time += head >> TRACE_KIND_BITS;
    *event = (TraceEvent){.time = unpacker->time, .kind = head & ((1 << TRACE_KIND_BITS) - 1)};
    if (event->kind != TRACE_EXIT && event->kind != TRACE_PAUSE)
        event->function = (uint32_t)trace_unpack_number(unpacker);
    if (event->kind == TRACE_RUN || trace_is_heap_event(event))
        event->thread = (uint32_t)trace_unpack_number(unpacker);
    if (trace_is_heap_event(event)) {
        const uint64_t step = trace_unpack_number(unpacker);
        event->address = unpacker->address += step >> 1 ^ -(step & 1);
        event->size = trace_unpack_number(unpacker);
    }
    unpacker->has_failed |= event->kind == TRACE_NOTHING;
    return !unpacker->has_failed;
}

#endif
