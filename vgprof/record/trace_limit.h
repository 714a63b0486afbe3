/* Limits a trace by region, depth and least duration, as it is recorded or as it is replayed.
 *
 * That a call is short shows only at its end. So events wait in a queue, in order, until they are
 * older than the least duration, and the end of a short call takes its entry out again. */
#ifndef VGPROF_RECORD_TRACE_LIMIT_H
#define VGPROF_RECORD_TRACE_LIMIT_H

#include "record/trace_event.h"

enum { TRACE_QUEUE_SIZE = 1 << 18, TRACE_QUEUE_BATCH = 256 };

/* What is known of one stack. All zeros is an empty one. */
typedef struct {
    uint64_t depth;
    uint64_t first;     /* the depth of the outermost frame in the region; 0 outside it */
    uint64_t innermost; /* the ticket of the innermost entry that passed */
} TraceNesting;

typedef struct TraceLimiter {
    bool needs_region;
    uint64_t depth; /* counted from the region */
    uint64_t least_duration;
    void (*deliver)(const TraceEvent *events, uint32_t count, void *context);
    void *context;

    TraceEvent
        *queue; /* has TRACE_QUEUE_SIZE; an entry's `address` is the ticket of its caller's */
    uint32_t count;
    uint32_t due;       /* the count at which to look for events to deliver */
    uint64_t delivered; /* queue[i] has the ticket `delivered + i + 1` */
} TraceLimiter;

static inline void trace_limiter_deliver(TraceLimiter *limiter, uint32_t count)
{
    limiter->deliver(limiter->queue, count, limiter->context);
    limiter->delivered += count;
    limiter->count -= count;
    for (uint32_t i = 0; i < limiter->count; i++)
        limiter->queue[i] = limiter->queue[count + i];
    limiter->due = 2 * limiter->count + TRACE_QUEUE_BATCH;
}

/* Returns the place for the next event. If too many wait, some short calls are kept after all. */
static inline TraceEvent *trace_limiter_push(TraceLimiter *limiter, uint64_t now)
{
    if (limiter->count >= limiter->due) {
        uint32_t count = limiter->count;
        while (count && now - limiter->queue[count - 1].time < limiter->least_duration &&
               limiter->count - count < (TRACE_QUEUE_SIZE - TRACE_QUEUE_BATCH) / 2)
            count--;
        trace_limiter_deliver(limiter, count);
    }
    return &limiter->queue[limiter->count++];
}

static inline bool trace_limiter_shows_frame(const TraceLimiter *limiter, const TraceNesting *stack)
{
    return stack->first && stack->depth - stack->first < limiter->depth;
}

/* `kind` is TRACE_ENTER or TRACE_OPEN. */
static inline void trace_limiter_enter(TraceLimiter *limiter, TraceNesting *stack, uint64_t time,
                                       TraceKind kind, uint32_t function, bool is_region)
{
    stack->depth++;
    if (!stack->first && (is_region || !limiter->needs_region))
        stack->first = stack->depth;
    if (!trace_limiter_shows_frame(limiter, stack))
        return;
    TraceEvent *const event = trace_limiter_push(limiter, time);
    event->time = time;
    event->kind = kind;
    event->function = function;
    event->address = stack->innermost;
    stack->innermost = limiter->delivered + limiter->count;
}

/* Ends the innermost frame, and drops it if it has lasted less than `least_duration`. Tells whether
 * nothing of it is left in the trace. */
static inline bool trace_limiter_exit(TraceLimiter *limiter, TraceNesting *stack, uint64_t time,
                                      uint64_t least_duration)
{
    const bool is_shown = trace_limiter_shows_frame(limiter, stack);
    if (stack->first == stack->depth--)
        stack->first = 0;
    if (!is_shown)
        return true;
    if (stack->innermost > limiter->delivered) {
        TraceEvent *const entry = &limiter->queue[stack->innermost - limiter->delivered - 1];
        stack->innermost = entry->address;
        if (time - entry->time < least_duration) {
            entry->kind = TRACE_NOTHING;
            while (limiter->count && limiter->queue[limiter->count - 1].kind == TRACE_NOTHING)
                limiter->count--;
            return true;
        }
    }
    TraceEvent *const event = trace_limiter_push(limiter, time);
    event->time = time;
    event->kind = TRACE_EXIT;
    return false;
}

/* For an event that is no entry or exit. */
static inline void trace_limiter_add(TraceLimiter *limiter, const TraceNesting *stack,
                                     const TraceEvent *event)
{
    if (!trace_is_heap_event(event) || !limiter->needs_region || stack->first)
        *trace_limiter_push(limiter, event->time) = *event;
}

#endif
